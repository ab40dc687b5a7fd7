/** The paths or URLs that an m3u or pls playlist lists, in order. */
export function entriesOf(playlist: string): string[] {
  const lines = playlist
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (!/^\[playlist\]$/i.test(lines[0] ?? '')) return lines.filter((line) => !line.startsWith('#'));
  return lines.flatMap((line) => /^file\d+ ?=(.+)$/i.exec(line)?.[1]?.trim() ?? []);
}
