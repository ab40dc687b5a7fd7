import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { RATE, wavOf } from '../../../src/audio/wav.ts';
import { encodeTone } from '../../support/audio.ts';
import { run } from '../../support/binaries.ts';
import { startDevice } from '../../support/device.ts';
import { gate } from '../../support/model.ts';
import { needs, tempDir } from '../../support/system.ts';
import { bytesOf, hum, startScriptedVoice } from '../../support/voice.ts';

const secondsOf = ({ wav }) => (wav.length - 44) / 2 / RATE;

test('no audio leaves before the button, and after it only the request does', async () => {
  const { device, api, say, states, wait } = await startScriptedVoice();
  await device.controls.hear(bytesOf(hum(1)));
  await sleep(1000);
  expect([api.heard, states()]).toEqual([[], []]);

  device.controls.listen();
  await say('Hello, Links box. Play Yesterday.');
  await wait('play.started', { title: 'Yesterday' });
  await expect.poll(states).toEqual(['listening', 'thinking', 'idle']);
  expect(await wait('heard')).toMatchObject({ text: 'Play Yesterday.' });
  expect(api.heard).toMatchObject([{ model: 'asr', prompt: 'Hello Linxbox' }]);
  expect(secondsOf(api.heard[0])).toBeGreaterThan(0.7);
  expect(secondsOf(api.heard[0])).toBeLessThan(1.6);
});

test('a press with no speech sends nothing, and a second press gives up at once', async () => {
  const { device, api, states, wait } = await startScriptedVoice();
  device.controls.press();
  device.controls.press();
  expect(states()).toEqual(['listening', 'idle']);
  device.controls.press();
  await wait('voice.state', { state: 'idle', cause: 'silence' });
  expect(api.heard).toEqual([]);
});

test('a question keeps the microphone open, and the spoken yes runs the call', async () => {
  const { device, user, say, states, wait } = await startScriptedVoice();
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { confirm: true });
  device.controls.listen();
  await say('play Yesterday');
  await wait('voice.state', { state: 'listening', cause: 'answered' });
  await say('Yes.');
  await wait('play.started', { title: 'Yesterday' });
  await expect.poll(states).toEqual(['listening', 'thinking', 'listening', 'thinking', 'idle']);
});

test('a cough does not use up an open question, and a typed question opens no microphone', async () => {
  const { device, user, api, ask, states, wait } = await startScriptedVoice();
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { confirm: true });
  expect(await ask('play Yesterday')).toMatch(/^Shall I/);
  expect(states()).toEqual([]);
  api.next.push('', 'yes');
  expect((await device.voice.ask(hum())).content).toEqual([]);
  await device.voice.ask(hum());
  expect(await wait('play.started')).toMatchObject({ title: 'Yesterday' });
});

test('a request that is said while the platform works on the wake phrase alone is not lost', async () => {
  const { device, api, say, wait } = await startScriptedVoice();
  const slow = gate();
  api.next.push(slow.then(() => 'Hello Linxbox.'));
  await device.controls.hear(bytesOf(hum(0.7, 0.3)));
  const wake = { from: 0, to: device.voice.capture.detector.now, phrase: 'Hello Linxbox', score: 0, isAlone: false };
  device.voice.dispatch({ type: 'wake', wake });
  await wait('voice.state', { state: 'thinking' });
  await say('volume 20');
  slow.open();
  expect(await wait('volume.changed')).toMatchObject({ level: 20 });
  expect(secondsOf(api.heard[1])).toBeGreaterThan(0.7);
});

test.for([
  ['the button', (device) => device.controls.press()],
  ['a stop', (device) => device.stop()],
  ['a typed turn', (device) => device.ask('what is playing')],
])('%s cancels a spoken turn, whose answer is never executed', async ([, interrupt]) => {
  const { device, api, say, named, wait } = await startScriptedVoice();
  const slow = gate();
  device.controls.listen();
  await say(slow.then(() => 'play Yesterday'));
  await expect.poll(() => api.heard.length).toBe(1);
  await interrupt(device);
  slow.open();
  await device.ask('volume 20');
  await wait('volume.changed');
  await sleep(300);
  expect([named('play.started'), named('say').filter(({ text }) => /sorry/i.test(text))]).toEqual([[], []]);
  expect(device.voice.state).toBe('idle');
});

test('the button silences an alarm at once, and "turn it off" still means that alarm', async () => {
  const { device, ask, say, named, wait } = await startScriptedVoice();
  await ask('set a timer for 1 second');
  await wait('clip.started');
  device.controls.listen();
  expect(named('clip.ended')).toMatchObject([{ reason: 'stopped' }]);
  expect(device.status().rung.ringing).toBe(true);
  await say('snooze');
  await wait('alarm.ended');
  await expect.poll(() => device.status().alarms).toHaveLength(1);
  expect(named('clip.started')).toHaveLength(1);
});

test('with the platform down it says so, and comes to rest', async () => {
  const { device, platform, say, states, wait } = await startScriptedVoice({ language: 'zh' });
  await platform.close();
  device.controls.listen();
  await say('');
  expect(await wait('say')).toMatchObject({ text: '我连不上平台。' });
  await expect.poll(states).toEqual(['listening', 'thinking', 'idle']);
});

test('mute ends a listening, refuses the button, and lasts through a restart', async () => {
  const { device, api, say, states, close, stateDir, platform, token } = await startScriptedVoice();
  device.controls.listen();
  const saying = say('play Yesterday');
  await device.controls.setMuted(true);
  await saying;
  expect(() => device.controls.listen()).toThrow(/muted/);
  expect([states(), api.heard]).toEqual([['listening', 'muted'], []]);
  await close();
  const again = await startDevice({ url: platform.mcpUrl, token, deviceId: 'kitchen', stateDir });
  expect(again.device.status()).toMatchObject({ voice: 'muted', muted: true, mic: 'off' });
});

test('the state command sees the last state even when it is slow, and its failure is logged once', async () => {
  const file = join(tempDir(), 'led');
  writeFileSync(file, '');
  const { device, log } = await startScriptedVoice({ onState: `echo $LINX_STATE >> ${file}; sleep 0.3; exit 3` });
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('idle\n');
  device.controls.listen();
  await device.controls.setMuted(true);
  await expect.poll(() => readFileSync(file, 'utf8')).toMatch(/^idle\n(listening\n)?muted\n$/);
  await sleep(500);
  expect(log.lines.filter((line) => line.startsWith('warn'))).toEqual([
    'warn: The --on-state command failed: exit code 3.',
  ]);
});

test('a tester speaks with files: ask --wav, and listen then hear', async (context) => {
  needs(context, 'ffmpeg');
  const { api, stateDir, wait } = await startScriptedVoice();
  const cli = (...args) => run('linx-device', [...args, '--state-dir', stateDir]);
  const [studio, plain, text] = ['studio.wav', 'plain.wav', 'text.wav'].map((name) => join(tempDir(), name));
  encodeTone(studio, { seconds: 1, args: ['-ar', '48000', '-ac', '2', '-c:a', 'pcm_s24le'] });
  writeFileSync(plain, wavOf(hum(1, 0.3), RATE));
  writeFileSync(text, 'play Yesterday');

  api.next.push('play Yesterday', 'pause');
  const asked = await cli('ask', '--wav', studio);
  expect(JSON.parse(asked.stdout)._meta['linx/heard']).toMatchObject({ text: 'play Yesterday' });
  expect(secondsOf(api.heard[0])).toBeCloseTo(1, 1);
  await wait('play.started');
  expect([await cli('listen'), await cli('hear', plain)]).toMatchObject([{ code: 0 }, { code: 0 }]);
  await wait('play.paused');

  expect(await cli('ask', '--wav', text)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/text.wav cannot be used: it is not a WAV/),
  });
  expect(await cli('ask')).toMatchObject({ code: 1, stderr: 'Give either the text or --wav FILE.\n' });
});

test('a second press sends what was said so far', async () => {
  const { device, api, wait } = await startScriptedVoice({ endSilence: 5 });
  api.next.push('volume 20');
  device.controls.press();
  await device.controls.hear(bytesOf(hum(0.7, 0.4)));
  device.controls.press();
  expect(device.voice.state).toBe('thinking');
  await wait('volume.changed', { level: '20' });
});

test('with --mic off, a question opens no microphone', async () => {
  const { device, api, user } = await startScriptedVoice({ mic: 'off' });
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { confirm: true });
  api.next.push('volume 20');
  expect((await device.voice.ask(hum()))._meta['linx/heard'].asked).toBe(true);
  await expect.poll(() => device.voice.state).toBe('idle');
  expect(device.status().mic).toBe('off');
});
