import { expect, onTestFinished, vi } from 'vitest';
import { openMeteo } from './outside.ts';
import { LIBRARY, musicFolder, startPlatform } from './platform.ts';

/** A home with no chat model, and a speaker in each of `rooms`. Its clock stands at ten on a Wednesday in Shanghai. */
export async function house({ rooms = ['kitchen'], tracks = LIBRARY, now = '2030-01-02T02:00:00Z', ...flags } = {}) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(now) });
  onTestFinished(() => void vi.useRealTimers());
  const meteo = await openMeteo();
  const started = await startPlatform({
    musicDir: musicFolder(tracks),
    weatherUrl: meteo.url,
    callsPerMinute: 0,
    allowPrivateUpstreams: true,
  });
  const user = await started.addUser('ann', true);
  await user.ok('POST', '/v1/music/rescan');
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { home: 'Paris' });
  const speakers = {};
  for (const [index, name] of rooms.entries()) {
    speakers[name] = await user.speaker(`d${index}`, { timeZone: 'Asia/Shanghai', mockTrackSeconds: 3600, ...flags });
    await user.ok('PUT', `/v1/devices/d${index}`, { name });
  }
  return { ...started, user, meteo, speakers, ...speakers[rooms[0]] };
}

/** Takes the turns of a script in order. Each line is "what is said → the reply", and … stands for any text. */
export async function expectTalk({ ask }, script) {
  const lines = script.trim().split(/\s*\n\s*/);
  const heard = [];
  for (const line of lines) {
    const [said, wanted] = line.split(/ →\s*/);
    const reply = await ask(said);
    const pattern = wanted
      .split('…')
      .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
      .join('.*');
    heard.push(new RegExp(`^${pattern}$`, 's').test(reply) ? line : `${said} → ${reply}`);
  }
  expect(heard).toEqual(lines);
}
