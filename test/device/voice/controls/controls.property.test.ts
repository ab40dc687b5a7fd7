import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deviceWithEcho } from '../../../support/device.ts';
import { forAll } from '../../../support/property.ts';

test('whatever is done to a device, its microphone is off while it is muted, and it can listen again', async () => {
  const { device, run } = await deviceWithEcho();
  const { controls } = device;
  const phrase = (text) => () => run({ name: 'linx_configure', arguments: { wake_phrases: [text] } });
  const actions = {
    mute: () => controls.setMuted(true),
    unmute: () => controls.setMuted(false),
    press: () => controls.press(),
    stop: () => device.stop(),
    hear: () => void controls.hear(Buffer.alloc(64)),
    askAloud: () => void device.voice.ask(new Int16Array(16)).catch(() => {}),
    newPhrase: phrase('Hello Marigold'),
    noPhrase: phrase('off'),
  };
  await forAll(
    fc.array(fc.constantFrom(...Object.keys(actions))),
    async (names) => {
      let muted = false;
      for (const name of names) {
        await actions[name]();
        if (name.endsWith('mute')) muted = name === 'mute';
        expect(device.status()).toMatchObject(
          muted ? { muted, mic: 'off', voice: expect.not.stringMatching('listening') } : { muted },
        );
      }
      await controls.setMuted(false);
      controls.listen();
      expect(device.status()).toMatchObject({ voice: 'listening', mic: expect.stringMatching(/starting|up/) });
      device.stop();
    },
    40,
  );
});
