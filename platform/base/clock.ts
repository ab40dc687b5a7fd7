/** Writing out a time is a hundredth of a call's cost, and under load many calls share a millisecond. */
let last = { ms: Number.NaN, text: '' };

export function now(): string {
  const ms = Date.now();
  if (ms !== last.ms) last = { ms, text: new Date(ms).toISOString() };
  return last.text;
}
