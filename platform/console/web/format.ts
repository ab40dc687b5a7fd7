import { strings } from './preferences.ts';

function locale(): string {
  return navigator.language.startsWith(`${strings().locale}-`) ? navigator.language : strings().locale;
}

export function formatTime(time: string | number, options: Intl.DateTimeFormatOptions): string {
  return new Date(time).toLocaleString(locale(), options);
}

export function dateAndTime(time: string): string {
  return formatTime(time, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
}

export function number(value: number): string {
  return value.toLocaleString(locale());
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function trackCount(count: number): string {
  return strings().music.trackCount(count, number(count));
}

/** Looks up a key that came from outside, and so may be "constructor" or the like. */
export function lookUp<Value>(table: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Turns a value from an MCP server, which may be of any type, into text. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');
}
