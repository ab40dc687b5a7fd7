import type { DeviceText, LauncherText } from './device-types.ts';
import * as en from './en/device.ts';
import type { Language } from './languages.ts';
import * as zh from './zh/device.ts';

export const DEVICE_TEXT: Record<Language, DeviceText> = { zh: zh.device, en: en.device };
export const LAUNCHER_TEXT: Record<Language, LauncherText> = { zh: zh.launcher, en: en.launcher };
