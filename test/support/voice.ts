import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { RATE, wavOf } from '../../src/audio/wav.ts';
import { serve } from './http.ts';
import { musicFolder, startPlatform } from './platform.ts';
import { tempDir } from './system.ts';

/** Passes for speech where the end of a request is found by loudness. */
export function hum(seconds = 0.7, after = 0) {
  const sample = (_, at) => (at < after * RATE ? 0 : 8000 * Math.sin((2 * Math.PI * 200 * at) / RATE));
  return Int16Array.from({ length: (after + seconds) * RATE }, sample);
}

export const bytesOf = (samples) => Buffer.from(samples.buffer);

/** Puts a shell script on the PATH under this name, for the rest of the test. */
export function standInProgram(name, script) {
  const dir = tempDir();
  writeFileSync(join(dir, name), `#!/bin/sh\ncd ${dir}\n${script}\n`);
  chmodSync(join(dir, name), 0o755);
  vi.stubEnv('PATH', `${dir}:${process.env.PATH}`);
  return dir;
}

/**
 * An OpenAI-compatible audio API. It "hears" the texts in `next`, and "says" everything as a second of 1000 Hz. Either
 * can be a function that writes the response.
 */
export async function scriptedAudioApi() {
  const api = { next: [], heard: [], said: [], say: undefined };
  const http = await serve(async (request, response) => {
    const body = new Response(Buffer.concat(await request.toArray()), { headers: request.headers });
    const { authorization } = request.headers;
    if (request.url === '/v1/audio/speech') {
      api.said.push({ ...(await body.json()), authorization });
      if (api.say) return api.say(response);
      const tone = Int16Array.from({ length: RATE }, (_, at) => 20_000 * Math.sin((2 * Math.PI * 1000 * at) / RATE));
      return response.writeHead(200, { 'Content-Type': 'audio/wav' }).end(wavOf(tone, RATE));
    }
    const { file, ...fields } = Object.fromEntries(await body.formData());
    api.heard.push({ ...fields, authorization, wav: Buffer.from(await file.arrayBuffer()) });
    const text = await (api.next.shift() ?? '');
    if (typeof text === 'function') return text(response);
    return response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify({ text }));
  });
  const url = `${http.url}/v1`;
  return Object.assign(api, { asr: { asrUrl: url, asrModel: 'asr' }, tts: { ttsUrl: url, ttsModel: 'tts' } });
}

/** A platform that hears and speaks through a scripted API, and one speaker. */
export async function startScriptedVoice(deviceFlags = {}, platformFlags = {}) {
  const api = await scriptedAudioApi();
  const started = await startPlatform({ ...api.asr, ...api.tts, musicDir: musicFolder(), ...platformFlags });
  const user = await started.addUser('ann');
  await user.ok('POST', '/v1/music/rescan');
  const speaker = await user.speaker('kitchen', deviceFlags);
  const { device, named } = speaker;
  return {
    ...speaker,
    api,
    user,
    platform: started,
    states: () => named('voice.state').map(({ state }) => state),
    /** Hums into the mock microphone, and has the platform hear this. */
    say(text) {
      api.next.push(text);
      return device.controls.hear(bytesOf(hum(0.7, 0.3)));
    },
  };
}
