import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { isObject, type JsonObject, parseJson } from '../base/json.ts';
import { isHttpUrl, shorten } from '../base/text.ts';
import { LANGUAGES } from '../language/languages.ts';
import { alarmArguments, alarmId, isTimeZone } from './alarms.ts';
import { jsonInWords } from './json-in-words.ts';
import { bookmark, MAX_ROLE_PROMPT, offset, repeatMode, speed } from './protocol.ts';

export const MAX_FUNCS = 1000;
/** The most wake phrases that a device takes. Each one adds to the time of every check. */
const MAX_WAKE_PHRASES = 4;
const MAX_URL = 8192;
export const MAX_TITLE = 500;
export const DAY_SECONDS = 86_400;

export const audioUrl = z.string().trim().max(MAX_URL, { abort: true }).refine(isHttpUrl, 'must be an http(s) URL');

/** How a track is played. Other servers may use these keys for things of their own, so a wrong value is ignored. */
const trackOptions = z.object({
  /** The track is only this stretch of its file. */
  start_at: offset.optional().catch(undefined),
  end_at: offset.optional().catch(undefined),
  /** Where in the track to begin. */
  resume_at: offset.optional().catch(undefined),
  gain_db: z.number().min(-60).max(20).optional().catch(undefined),
  speed: speed.optional().catch(undefined),
  /** It is a station, which has no end. */
  live: z.boolean().optional().catch(undefined),
  bookmark: bookmark.optional().catch(undefined),
});
export type TrackOptions = z.output<typeof trackOptions>;
export const playable = z.object({
  audio_url: audioUrl,
  title: z
    .string()
    .catch('')
    .overwrite((text) => shorten(text, MAX_TITLE)),
  ...trackOptions.shape,
});
export type Playable = z.output<typeof playable>;
/** A device's answer to `QUEUE_METHOD`. */
export const queueAnswer = z.object({ tracks: z.array(playable).max(MAX_FUNCS) });

/** Every func that a device knows, with its arguments. Extra keys are ignored. */
export const funcArguments = {
  linx_play: playable,
  linx_stop: z.object({}),
  change_role: z.object({ role_prompt: z.string().max(MAX_ROLE_PROMPT) }),
  linx_pause: z.object({}),
  linx_resume: z.object({}),
  linx_next: z.object({}),
  linx_previous: z.object({}),
  linx_enqueue: playable.extend({ next: z.boolean().optional() }),
  linx_seek: z
    .object({
      seconds: z.number().min(-DAY_SECONDS).max(DAY_SECONDS).optional(),
      position: offset.optional(),
    })
    .refine(
      ({ seconds, position }) => (seconds === undefined) !== (position === undefined),
      'give either seconds or position',
    ),
  linx_repeat: z.object({ mode: repeatMode }),
  linx_shuffle: z.object({}),
  linx_speed: z.object({ speed }),
  linx_group: z.object({
    id: z
      .string()
      .regex(/^\w{1,64}$/)
      .nullable(),
    rejoin: z.boolean().optional(),
  }),
  linx_sleep: z.object({ seconds: z.number().min(0).max(DAY_SECONDS) }),
  linx_do_not_disturb: z.object({
    on: z.boolean(),
    seconds: z
      .number()
      .positive()
      .max(366 * DAY_SECONDS)
      .optional(),
  }),
  linx_volume: z
    .object({ level: z.number().min(0).max(100).optional(), delta: z.number().min(-100).max(100).optional() })
    .refine(({ level, delta }) => (level === undefined) !== (delta === undefined), 'give either level or delta'),
  linx_alarm: alarmArguments,
  linx_alarm_cancel: z.object({ id: alarmId }),
  linx_alarm_pause: z.object({ id: alarmId, paused: z.boolean() }),
  linx_configure: z.object({
    language: z.enum(LANGUAGES).nullish(),
    time_zone: z.string().trim().max(64).refine(isTimeZone, 'use a name such as Asia/Shanghai').nullish(),
    wake_phrases: z.array(z.string().max(200)).min(1).max(MAX_WAKE_PHRASES).nullish(),
  }),
};

export type FuncName = keyof typeof funcArguments;
export type FuncArguments<Name extends FuncName> = z.output<(typeof funcArguments)[Name]>;
export type Func = { [Name in FuncName]: { name: Name; arguments: FuncArguments<Name> } }[FuncName];

/** The Linx cloud guide's own funcs. */
export const GUIDE_FUNCS: readonly FuncName[] = ['linx_play', 'linx_stop', 'change_role'];

/** Whether this func sets, pauses or ends an alarm. A result's words about one may be spoken only if the device ran it. */
export function isAlarmFunc(func: unknown): boolean {
  return isObject(func) && /^linx_alarm(_cancel|_pause)?$/.test(String(func.name));
}

export function isFuncName(name: string): name is FuncName {
  return Object.hasOwn(funcArguments, name);
}

/** A result that drives a device, in both forms: indented JSON for people and models, and `structuredContent`. */
export function funcsResult(funcs: readonly { name: string }[], message: string = ''): CallToolResult {
  const envelope = { code: 0, message, funcs };
  return {
    content: [{ type: 'text', text: JSON.stringify(envelope, null, 2) }],
    structuredContent: envelope,
    isError: false,
  };
}

export function playFuncs(tracks: readonly Playable[]): Func[] {
  return tracks.map((track) => ({ name: 'linx_play', arguments: track }));
}

export function textResult(text: string, data?: JsonObject): CallToolResult {
  return { content: [{ type: 'text', text }], ...(data && { structuredContent: data }), isError: false };
}

export function errorResult(text: string, data?: JsonObject): CallToolResult {
  return { ...textResult(text, data), isError: true };
}

/** The entries of `structuredContent.funcs`, unchecked. Text is never a source of funcs. */
export function funcsOf(result: JsonObject): unknown[] {
  const funcs = isObject(result.structuredContent) ? result.structuredContent.funcs : undefined;
  return Array.isArray(funcs) ? funcs : [];
}

/** Why a result's funcs must not run, if they must not. */
export function refusalOf(result: JsonObject): string | undefined {
  if (result.isError === true) return 'the result is an error';
  const code = isObject(result.structuredContent) ? result.structuredContent.code : undefined;
  return (code ?? 0) === 0 ? undefined : "the result's code is not 0";
}

/** The role that a device has after it has executed this result, if the result changes that. */
export function roleIn(result: JsonObject): string | undefined {
  if (refusalOf(result)) return undefined;
  const changes = funcsOf(result)
    .slice(0, MAX_FUNCS)
    .filter((func): func is JsonObject => isObject(func) && func.name === 'change_role');
  return changes
    .map((func) => funcArguments.change_role.safeParse(func.arguments).data?.role_prompt.trim())
    .findLast((prompt) => prompt !== undefined);
}

export function blocksOf(result: JsonObject): unknown[] {
  return Array.isArray(result.content) ? result.content : [];
}

/** What to say for a text block. JSON is never read aloud as it is. */
export function spokenForm(text: string): string {
  return jsonInWords(withoutEnvelope(text));
}

/** For the funcs envelope, its `message`. */
function withoutEnvelope(text: string): string {
  const value = text.trimStart().startsWith('{') ? parseJson(text) : undefined;
  return isEnvelope(value) ? messageIn(value) : text.trim();
}

/** An envelope's `message`, if it tells anything. */
export function messageIn(envelope: JsonObject): string {
  const message = typeof envelope.message === 'string' ? envelope.message.trim() : '';
  return message.toLowerCase() === 'success' ? '' : message;
}

/** All that a result says, a line for each text block. With `spokenForm` as `form`, it is fit to be said. */
export function wordsOf(result: JsonObject, form: (text: string) => string = withoutEnvelope): string {
  return blocksOf(result)
    .map((block) => (isObject(block) && block.type === 'text' && typeof block.text === 'string' ? block.text : ''))
    .map((text) => form(text))
    .filter(Boolean)
    .join('\n');
}

export function isEnvelope(value: unknown): value is JsonObject {
  if (!isObject(value)) return false;
  // Servers often leave `funcs` out when there are none.
  return 'funcs' in value || Object.keys(value).sort().join() === 'code,message';
}

/** The Linx code for a thing that is not there, in REST and in a tool's result. */
export const NOT_FOUND = 612;

/** A result that says that the thing asked for does not exist. The rules then try another reading of the phrase. */
export function notFound(text: string): CallToolResult {
  return errorResult(text, { code: NOT_FOUND, message: text, funcs: [] });
}

export function isNotFound(result: JsonObject): boolean {
  return isObject(result.structuredContent) && result.structuredContent.code === NOT_FOUND;
}
