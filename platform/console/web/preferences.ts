import type { ConsoleText } from '../../../src/language/en/console/index.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { CONSOLE_TEXT } from '../../../src/language/packs.ts';
import { signal } from './signals.ts';

export const SYSTEM_IS_DARK = '(prefers-color-scheme: dark)';

/** The language of a tag such as "zh-TW", or English if there is no pack for it. */
function languageOf(tag: string): Language {
  return LANGUAGES.find((code) => code === tag.toLowerCase().split('-')[0]) ?? 'en';
}

export function language(): Language {
  return languageOf(document.documentElement.lang);
}

/** The console's strings in a language: by default, the one that is shown. Call it while rendering, not at import. */
export function strings(code: Language = language()): ConsoleText {
  return CONSOLE_TEXT[code];
}

export function isDark(): boolean {
  return document.documentElement.dataset.theme === 'dark';
}

/** Applies the language and theme that were chosen in this browser, or else the browser's defaults. */
export function applyPreferences(): void {
  const root = document.documentElement;
  root.lang = strings(languageOf(localStorage.getItem('linx-language') ?? navigator.language)).locale;
  root.dataset.theme = localStorage.getItem('linx-theme') ?? (matchMedia(SYSTEM_IS_DARK).matches ? 'dark' : 'light');
  signal('preferences');
}

export function prefer(name: 'language' | 'theme', value: string): void {
  localStorage.setItem(`linx-${name}`, value);
  applyPreferences();
}
