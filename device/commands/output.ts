import { isObject, type JsonObject } from '../../src/base/json.ts';
import { printable, shorten } from '../../src/base/text.ts';
import { wordsOf } from '../../src/linx/funcs.ts';
import type { Status } from '../device.ts';

export function printResult(result: JsonObject, asJson: boolean): void {
  // What a turn has pushed is not in its content.
  const { reply = wordsOf(result) } = isObject(result.structuredContent) ? result.structuredContent : {};
  print(asJson ? JSON.stringify(result, null, 2) : String(reply));
  if (result.isError === true) process.exitCode = 1;
}

export function print(text: string): void {
  if (text) console.log(printable(text));
}

export function toolLine({ name, description }: JsonObject): string {
  const summary = typeof description === 'string' ? shorten(description.trim().replace(/\s+/g, ' '), 90) : '';
  return `${String(name).padEnd(24)} ${summary}`.trimEnd();
}

export function statusLines(status: Status): string {
  const { device_id, link, link_error, playing, queued, volume, role_prompt, audio, alarms, time_zone } = status;
  const local = (at: string): string => new Date(at).toLocaleString('sv', { timeZone: time_zone });
  return [
    `device   ${device_id} (${audio})`,
    `link     ${link}${link_error ? `: ${link_error}` : ''}`,
    ...(status.pairing_code ? [`code     ${status.pairing_code}`] : []),
    `playing  ${playing ? `${playing.title || playing.url} (${playing.state}, ${queued} more queued)` : 'nothing'}`,
    `volume   ${volume}`,
    `voice    ${voiceLine(status)}`,
    `role     ${role_prompt || "the agent's own"}`,
    ...alarms.map(
      ({ at, repeat, label, paused_at }) =>
        `alarm    ${[paused_at === undefined ? local(at) : 'paused', repeatText(repeat), label].filter(Boolean).join(' ').trim()}`,
    ),
  ].join('\n');
}

function repeatText(repeat: Status['alarms'][number]['repeat']): string {
  return Array.isArray(repeat) ? repeat.join(' ') : typeof repeat === 'string' ? repeat : 'monthly';
}

function voiceLine({ voice, mic, mic_error, wake_phrases }: Status): string {
  const wake =
    wake_phrases.length > 0 ? `wakes at ${wake_phrases.map((phrase) => `"${phrase}"`).join(' or ')}` : 'no wake phrase';
  return `${voice} (microphone ${mic}${mic_error ? `: ${mic_error}` : ''}; ${wake})`;
}
