import { alarmFailed as enAlarmFailed } from './en/services/alarm-failed.ts';
import { services as en, type ServiceText } from './en/services/index.ts';
import type { Language } from './languages.ts';
import { alarmFailed as zhAlarmFailed } from './zh/services/alarm-failed.ts';
import { services as zh } from './zh/services/index.ts';

export const SERVICE_TEXT: Record<Language, ServiceText> = { zh, en };

/** The device says this too. It is apart from `SERVICE_TEXT` so that the device's bundle can leave that out. */
export const ALARM_FAILED: Record<Language, string> = { zh: zhAlarmFailed, en: enAlarmFailed };
