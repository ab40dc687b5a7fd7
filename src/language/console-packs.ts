import { type ConsoleText, en } from './en/console/index.ts';
import type { Language } from './languages.ts';
import { zh } from './zh/console/index.ts';

export const CONSOLE_TEXT: Record<Language, ConsoleText> = { zh, en };
