import { expect, test } from 'vitest';
import { startAudioRig } from '../../support/audio-rig.ts';
import { run } from '../../support/binaries.ts';
import { closedPort } from '../../support/http.ts';
import { startPlatform } from '../../support/platform.ts';
import { needs } from '../../support/system.ts';
import { hum } from '../../support/voice.ts';

const byCheck = ({ findings }) => Object.fromEntries(findings.map(({ check, status }) => [check, status]));

test("through the API, a speaker's tone is heard, and a silent microphone is told from one that hears", async (context) => {
  needs(context, 'arecord', 'espeak-ng');
  const ear = await startAudioRig(context);
  const ann = await (await startPlatform()).addUser('ann');
  await ann.speaker('pi', { audio: 'mpv' });
  const examined = ann.ok('POST', '/v1/devices/pi/doctor');
  await ear.hears(660);
  const fine = Object.fromEntries(
    ['node', 'mpv', 'cards', 'tone', 'espeak', 'clock', 'platform', 'token'].map((name) => [name, 'ok']),
  );
  expect(byCheck(await examined)).toEqual({ ...fine, microphone: 'failed', echo: 'skipped', models: 'failed' });
  void ear.rig.speak(hum(30));
  expect(byCheck(await ann.ok('POST', '/v1/devices/pi/doctor')).microphone).toBe('ok');
});

test('with no device running, each failure has its fix', async () => {
  const doctor = async (url) => {
    const { code, stdout } = await run('linx-device', ['doctor', '--url', url, '--audio', 'mock', '--json']);
    return [
      code,
      ...JSON.parse(stdout).findings.flatMap(({ check, status, mend }) =>
        status === 'failed' ? `${check}: ${mend}` : [],
      ),
    ];
  };
  expect(await doctor(`http://127.0.0.1:${await closedPort()}/mcp`)).toEqual([
    1,
    expect.stringMatching(/^platform: check the network/),
  ]);
  expect(await doctor((await startPlatform()).mcpUrl)).toEqual([1, expect.stringMatching(/^token: pair it/)]);
});
