import { probeSound } from '../../device/audio/probe.ts';
import { printEvents } from '../../device/commands/event-text.ts';
import { Device } from '../../device/device.ts';
import { PortInUse } from '../../platform/http/listen.ts';
import { Platform } from '../../platform/platform.ts';
import { UserError } from '../../src/base/errors.ts';
import { createLogger, type Logger } from '../../src/base/log.ts';
import { untilSignal } from '../../src/cli/command.ts';
import type { Resolved } from '../../src/cli/resolve.ts';
import type { LauncherText } from '../../src/language/device-types.ts';
import { LAUNCHER_TEXT } from '../../src/language/packs.ts';
import { ownerLink, pairLocalDevice } from './pair.ts';
import { isCommand, Prompt } from './prompt.ts';
import type { linxboxSettings } from './settings.ts';

type Given = Resolved<typeof linxboxSettings>;

/** `linxbox`: both halves in one process, still talking over HTTP as they do when apart. */
export async function launch(resolved: Given): Promise<void> {
  const { settings, unused } = resolved;
  const stopped = untilSignal();
  const prompt = new Prompt();
  const tell = (line: string): void => prompt.print(line, process.stderr);
  const log = createLogger(settings.logLevel, tell);
  for (const warning of unused) log.warn(warning);

  const { deviceId = 'linxbox' } = settings;
  const audio = await chooseAudio(resolved, tell);
  const platform = await startPlatform(resolved, log);
  let device: Device | undefined;
  try {
    if (settings.musicDir) platform.library.onScanReport = tell;
    const token = await pairLocalDevice(platform, deviceId);
    const speaker = await Device.open(
      { ...settings, url: new URL(`${platform.url}/mcp`), token, deviceId, audio },
      log,
      { sharesProcess: true },
    );
    device = speaker;
    printEvents(speaker, settings.events, (line) => prompt.print(line));
    speaker.connect();
    const words = (): LauncherText => LAUNCHER_TEXT[speaker.language];
    tell(words().welcome(platform.url));
    const tellLink = async (): Promise<void> => tell(words().consoleLink(await ownerLink(platform)));
    await tellLink();
    if (platform.https?.isOwn) tell(words().certificate(platform.https.fingerprint));
    if (prompt.isInteractive && audio === 'mpv' && settings.mic !== 'off') {
      tell(platform.understandsSpeech ? words().voiceReady : words().voiceNeedsModels);
    }
    const press = (): void => {
      const hint = settings.mic === undefined && !platform.understandsSpeech && words().voiceNeedsModels;
      const refusal = hint || speaker.controls.press();
      if (refusal) tell(refusal);
    };
    const take = (text: string): Promise<unknown> => (isCommand('console', text) ? tellLink() : speaker.ask(text));
    await Promise.race([stopped, platform.lost, prompt.run(take, press)]);
  } finally {
    prompt.close();
    await device?.close();
    await platform.close();
  }
}

async function chooseAudio(
  { settings, given }: Given,
  tell: (line: string) => void,
): Promise<Given['settings']['audio']> {
  const problem = settings.audio === 'mpv' ? await probeSound(settings.speaker) : undefined;
  if (!problem) return settings.audio;
  if (!given.has('audio')) {
    tell(`No sound, so using mock audio: ${problem.what}. To fix it, ${problem.fix}.`);
    return 'mock';
  }
  if (problem.kind === 'no-mpv') throw new UserError(`--audio: ${problem.what}: ${problem.fix}, or use --audio mock.`);
  tell(`${problem.what}: ${problem.fix}.`);
  return 'mpv';
}

/** A newcomer has not chosen the default port, so they are not stopped by it being taken. */
async function startPlatform({ settings, given }: Given, log: Logger): Promise<Platform> {
  try {
    return await Platform.start(settings, log);
  } catch (error) {
    if (!(error instanceof PortInUse) || given.has('port')) throw error;
    log.warn(`Port ${settings.port} is in use, so the platform takes a free one.`);
    return Platform.start({ ...settings, port: 0 }, log);
  }
}
