// Every language's pack, part by part. Each part is a table of its own, so that a bundle holds only the parts that it
// uses: package.json in this folder tells the bundler that it may leave the others out.
import type { DeviceText, LauncherText } from './device-types.ts';
import type { ConsoleText } from './en/console/index.ts';
import * as en from './en/index.ts';
import type { ServiceText } from './en/services/index.ts';
import type { Language } from './languages.ts';
import type { Learned } from './learned-types.ts';
import type { Grammar } from './rules-types.ts';
import type { SpeechPack } from './speech-types.ts';
import * as zh from './zh/index.ts';

export const CONSOLE_TEXT: Record<Language, ConsoleText> = { zh: zh.console, en: en.console };
export const DEVICE_TEXT: Record<Language, DeviceText> = { zh: zh.device, en: en.device };
export const LAUNCHER_TEXT: Record<Language, LauncherText> = { zh: zh.launcher, en: en.launcher };
export const LEARNED: Record<Language, () => Promise<Learned>> = { zh: zh.learned, en: en.learned };
export const RULES: Record<Language, Grammar> = { zh: zh.rules, en: en.rules };
export const SERVICE_TEXT: Record<Language, ServiceText> = { zh: zh.services, en: en.services };
export const SPEECH: Record<Language, SpeechPack> = { zh: zh.speech, en: en.speech };
/** Both the platform and the device say this. */
export const ALARM_FAILED: Record<Language, string> = { zh: zh.alarmFailed, en: en.alarmFailed };
