import type { Language } from '../../../src/language/languages.ts';
import { signal } from './signals.ts';

export const SYSTEM_IS_DARK = '(prefers-color-scheme: dark)';

export function language(): Language {
  return document.documentElement.lang.startsWith('zh') ? 'zh' : 'en';
}

/** Every text is written in both languages, side by side, so neither can lack one. */
export function t(en: string, zh: string): string {
  return language() === 'zh' ? zh : en;
}

export function isDark(): boolean {
  return document.documentElement.dataset.theme === 'dark';
}

/** What this browser chose, or else its own defaults. */
export function applyPreferences(): void {
  const root = document.documentElement;
  root.lang = /^zh/i.test(localStorage.getItem('linx-language') ?? navigator.language) ? 'zh-CN' : 'en';
  root.dataset.theme = localStorage.getItem('linx-theme') ?? (matchMedia(SYSTEM_IS_DARK).matches ? 'dark' : 'light');
  signal('preferences');
}

export function prefer(name: 'language' | 'theme', value: string): void {
  localStorage.setItem(`linx-${name}`, value);
  applyPreferences();
}
