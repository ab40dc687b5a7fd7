import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setFlagsFromString } from 'node:v8';
import { UserError } from '../../src/base/errors.ts';
import { createServiceLogger } from '../../src/base/log.ts';
import { runService } from '../../src/base/systemd.ts';
import { untilSignal } from '../../src/cli/command.ts';
import type { Resolved } from '../../src/cli/resolve.ts';
import { probeSound } from '../audio/probe.ts';
import { Device } from '../device.ts';
import type { deviceSettings } from '../settings/settings.ts';
import { printEvents } from './event-text.ts';

/** `linx-device run` */
export async function run({ settings, unused }: Resolved<typeof deviceSettings>): Promise<void> {
  // The microphone's steady garbage would grow V8's nursery to megabytes that a small Pi needs.
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--optimize-for-size');
  const log = createServiceLogger(settings.logLevel);
  for (const warning of unused) log.warn(warning);

  const problem = settings.audio === 'mpv' ? await probeSound(settings.speaker) : undefined;
  if (problem?.kind === 'no-mpv') throw new UserError(`--audio: ${problem.what}: ${problem.fix}, or use --audio mock.`);
  // mpv opens the output for each track, so a speaker that is plugged in later works with no restart.
  if (problem) log.warn(`${problem.what}: ${problem.fix}.`);

  const stopped = untilSignal();
  const device = await Device.open(settings, log);
  printEvents(device, settings.events, console.log);
  device.connect();
  const { vad, wake, phrases } = device.voice.capture.models;
  if (settings.audio === 'mpv' && settings.mic !== 'off' && phrases.length > 0 && !wake) {
    log.info('The wake phrase needs its model. Run "linx-device models pull", and start again.');
  }
  if (wake && !vad)
    log.warn('Without silero-vad, loudness decides when you have finished. Run "linx-device models pull".');
  const keys = isForeground() ? createInterface({ input: process.stdin }) : undefined;
  keys?.on('line', () => {
    const refusal = device.controls.press();
    if (refusal) log.warn(refusal);
  });
  await runService(device, stopped, log);
  keys?.close();
}

/** Whether Enter is ours to read. A job in the background that reads its terminal is stopped. */
function isForeground(): boolean {
  if (!process.stdin.isTTY || process.platform !== 'linux') return false;
  const [, , group, , , foreground] = readFileSync('/proc/self/stat', 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  return group === foreground;
}
