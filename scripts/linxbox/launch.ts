import { probeSound } from '../../device/audio/probe.ts';
import { printEvents } from '../../device/commands/event-text.ts';
import { Device } from '../../device/device.ts';
import { PortInUse } from '../../platform/http/listen.ts';
import { Platform } from '../../platform/platform.ts';
import { UserError } from '../../src/base/errors.ts';
import { createLogger, type Logger } from '../../src/base/log.ts';
import { untilSignal } from '../../src/cli/command.ts';
import type { Resolved } from '../../src/cli/resolve.ts';
import type { Language } from '../../src/language/languages.ts';
import { ownerLink, pairLocalDevice } from './pair.ts';
import { Prompt } from './prompt.ts';
import type { linxboxSettings } from './settings.ts';

type Given = Resolved<typeof linxboxSettings>;

const WELCOME: Record<Language, (url: string) => string> = {
  en: (url) =>
    `Linxbox is ready, with its platform at ${url}\nType "play some music", "播放夜上海", "stop" or "help". Ctrl-D quits.`,
  zh: (url) => `Linxbox 已就绪，平台地址 ${url}\n输入“播放夜上海”“来点音乐”“停止”或“帮助”。按 Ctrl-D 退出。`,
};

const CONSOLE_HINT: Record<Language, (link: string) => string> = {
  en: (link) => `This link signs you in to the console, once. Type "console" for another: ${link}`,
  zh: (link) => `这个链接可登录控制台，仅限一次。输入“控制台”可再要一个：${link}`,
};

const CERTIFICATE_HINT: Record<Language, (fingerprint: string) => string> = {
  en: (fingerprint) =>
    `A browser warns of the certificate, as the platform made it itself. Go on if its SHA-256 fingerprint is ${fingerprint}`,
  zh: (fingerprint) => `证书由平台自己签发，所以浏览器会警告。如果它的 SHA-256 指纹如下，就可以继续：${fingerprint}`,
};

const VOICE_HINT: Record<Language, { ready: string; pull: string }> = {
  en: { ready: 'Press Enter to speak instead.', pull: 'To speak to it, first run: npm start -- models pull' },
  zh: { ready: '也可以按回车键，然后说话。', pull: '要用语音，请先运行：npm start -- models pull' },
};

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
    if (settings.musicDir) platform.library.onnews = tell;
    const token = await pairLocalDevice(platform, deviceId);
    const speaker = await Device.open(
      { ...settings, url: new URL(`${platform.url}/mcp`), token, deviceId, audio },
      log,
      { sharesProcess: true },
    );
    device = speaker;
    printEvents(speaker, settings.events, (line) => prompt.print(line));
    speaker.connect();
    tell(WELCOME[speaker.language](platform.url));
    const tellLink = async (): Promise<void> => tell(CONSOLE_HINT[speaker.language](await ownerLink(platform)));
    await tellLink();
    if (platform.https?.isOwn) tell(CERTIFICATE_HINT[speaker.language](platform.https.fingerprint));
    if (prompt.isInteractive && audio === 'mpv' && settings.mic !== 'off') {
      tell(VOICE_HINT[speaker.language][platform.understandsSpeech ? 'ready' : 'pull']);
    }
    const press = (): void => {
      const hint = settings.mic === undefined && !platform.understandsSpeech && VOICE_HINT[speaker.language].pull;
      const refusal = hint || speaker.controls.press();
      if (refusal) tell(refusal);
    };
    const take = (text: string): Promise<unknown> =>
      /^(console|控制台)$/i.test(text) ? tellLink() : speaker.ask(text);
    await Promise.race([stopped, prompt.run(take, press)]);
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
    tell(`No sound, so using mock audio: ${problem.what}. To mend it, ${problem.mend}.`);
    return 'mock';
  }
  if (problem.kind === 'no-mpv') throw new UserError(`--audio: ${problem.what}: ${problem.mend}, or use --audio mock.`);
  tell(`${problem.what}: ${problem.mend}.`);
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
