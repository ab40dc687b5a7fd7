import { onTestFinished } from 'vitest';
import { Device } from '../../device/device.ts';
import { deviceSettings } from '../../device/settings/settings.ts';
import { scriptedServer } from './scripted-server.ts';
import { settingsOf } from './settings.ts';
import { recordingLog, tempDir } from './system.ts';

/** A device in this process, with mock audio unless told otherwise. */
export async function startDevice(flags, { linked = true } = {}) {
  const log = recordingLog();
  const settings = settingsOf(deviceSettings, {
    stateDir: tempDir(),
    dataDir: tempDir(),
    audio: 'mock',
    language: 'en',
    ...flags,
  });
  const device = await Device.open(settings, log);
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= device.close());
  onTestFinished(close);
  const events = [];
  device.events.subscribe((event) => events.push(event));
  device.connect();

  const wait = async (event, where = {}, after = 0) => {
    const found = await device.events.wait({ event, where, after }, AbortSignal.timeout(20_000));
    if (found) return found;
    const last = events.slice(-20).map(({ time, device_id, seq, ...rest }) => Object.values(rest).join(' '));
    throw new Error(`no ${event} ${JSON.stringify(where)} after:\n${last.join('\n')}`);
  };
  if (linked) await wait('link.up');
  return {
    device,
    log,
    events,
    wait,
    close,
    stateDir: settings.stateDir,
    named: (name) => events.filter(({ event }) => event === name),
  };
}

/** A device linked to a server that answers each call with the result that the test gives. */
export async function deviceWithEcho(flags = {}) {
  const server = await scriptedServer({ methods: { 'tools/call': (params) => params.arguments.result } });
  const started = await startDevice({ url: server.url, ...flags });
  const execute = (result) => started.device.call('echo', { result });
  return {
    ...started,
    server,
    execute,
    run: (...funcs) => execute({ content: [], structuredContent: { code: 0, funcs } }),
  };
}
