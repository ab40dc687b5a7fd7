import { z } from 'zod';
import { isObject, type JsonObject } from '../base/json.ts';
import { LANGUAGES } from '../language/languages.ts';
import { alarmState, isTimeZone, MAX_ALARMS, rungAlarm } from './alarms.ts';

export const DEVICE_HEADER = 'X-Linx-Device-Id';
export const SESSION_HEADER = 'X-Linx-Session-Id';
export const AGENT_HEADER = 'X-Linx-Agent-Id';
/** Who is calling. Where there are no headers, as through the proxy, these are keys of a request's `_meta`. */
export const IDENTITY_HEADERS = [AGENT_HEADER, DEVICE_HEADER, SESSION_HEADER] as const;
export type Identity = Record<(typeof IDENTITY_HEADERS)[number], string>;

export const PROXY_TOKEN_PATH = '/v1/mcpproxy/token';
export const PROXY_CONNECT_PATH = '/v1/mcpproxy/connect';

/**
 * The `linx` capability. When both ends declare it, the platform may push results, and the device reports its state.
 */
export const LINX_CAPABILITY = { experimental: { linx: {} } };

export function declaresLinx(capabilities: { experimental?: JsonObject } | undefined): boolean {
  return capabilities?.experimental?.linx !== undefined;
}

/** The account that a platform says a device belongs to, in its half of the `linx` capability. */
export function ownerIn(capabilities: { experimental?: JsonObject } | undefined): string | undefined {
  const linx = capabilities?.experimental?.linx;
  return isObject(linx) && typeof linx.owner === 'string' ? linx.owner.slice(0, 64) : undefined;
}

export const PUSH_METHOD = 'linx/push';
export const STATE_METHOD = 'notifications/linx/state';
/** The method by which the platform asks a device for its queue, to play that elsewhere. */
export const QUEUE_METHOD = 'linx/queue';
export const CHAT_TOOL = 'linx_chat';
export const MAX_ROLE_PROMPT = 20_000;
export const MAX_TURN_TEXT = 2000;
export const MAX_WAKE_PHRASE = 40;
/** The method by which a device asks for one sentence in the platform's voice. */
export const SPEAK_METHOD = 'linx/speak';
export const MAX_SPOKEN_TEXT = 300;
/** The method by which a device that still listens asks whether the words so far are all. */
export const HEAR_METHOD = 'linx/hear';
/** Its answer: there are no words, they are a whole command, they break off, or they may be either. */
export const ending = z.enum(['empty', 'whole', 'unfinished', 'open']);
export type Ending = z.output<typeof ending>;
/** Under this key of `_meta`, a spoken turn's first push and its result tell what was heard. */
export const HEARD_META = 'linx/heard';
export const TURN_MS = 5 * 60_000;

/** A device id travels in headers and in paths, so it keeps to characters that are safe in both. */
export const DEVICE_ID = /^[a-zA-Z0-9][\w.:@-]{0,63}$/;
export const DEVICE_ID_RULE = 'use up to 64 letters, digits and . : @ _ -, starting with a letter or digit';

export const repeatMode = z.enum(['off', 'one', 'all']);
export type RepeatMode = z.output<typeof repeatMode>;

export const [MIN_SPEED, MAX_SPEED] = [0.5, 3];
export const speed = z.number().min(MIN_SPEED).max(MAX_SPEED);
/** Seconds into a file. An audiobook may be one file of a hundred hours. */
export const offset = z.number().min(0).max(400_000);
/** Names a podcast or a book, and after the slash its episode or chapter. */
export const bookmark = z.string().regex(/^[\w-]{1,64}\/[\w-]{1,64}$/);

/** The notification by which a device tells how far a track with a bookmark has been heard. */
export const PLACE_METHOD = 'notifications/linx/place';
export const place = z.object({ bookmark, seconds: offset, finished: z.boolean(), speed });
export type Place = z.output<typeof place>;
/** `age_ms` is how long the news has waited for a link. */
export const placeReport = place.extend({ age_ms: z.number().min(0).max(1e12) });

export const musicState = z.object({
  playing: z
    .object({
      url: z.string().max(10_000),
      title: z.string().max(1000),
      state: z.enum(['loading', 'playing', 'paused']),
      /** What a station says that it is playing. */
      song: z.string().max(1000).optional(),
      live: z.boolean().optional(),
      bookmark: bookmark.optional(),
      speed: speed.optional(),
    })
    .nullable(),
  /** Tracks waiting after the current one. */
  queued: z.int().min(0),
  /** Each of these is left out while it is off. `sleep_at` is when the music will stop. */
  repeat: repeatMode.optional(),
  sleep_at: z.iso.datetime().optional(),
  /** The last track of this queue that could not be played. */
  failed: z.object({ title: z.string().max(1000), cause: z.string().max(1000) }).optional(),
});
export type MusicState = z.output<typeof musicState>;

export const deviceState = musicState.extend({
  /** Its music is a group's. */
  in_group: z.boolean().optional(),
  do_not_disturb: z.boolean().optional(),
  volume: z.number().min(0).max(100),
  role_prompt: z.string().max(MAX_ROLE_PROMPT),
  language: z.enum(LANGUAGES),
  time_zone: z.string().max(64).refine(isTimeZone).optional().catch(undefined),
  alarms: z.array(alarmState).max(MAX_ALARMS).default([]),
  /** The alarm that rings, or that rang last. */
  rung: rungAlarm.nullable().default(null),
  wake: z
    .object({
      phrases: z.array(z.string().max(MAX_WAKE_PHRASE)).max(100),
      state: z.enum(['ready', 'off', 'muted', 'no-model', 'no-mic']),
    })
    .optional()
    .catch(undefined),
  version: z.string().max(40).optional(),
});
export type DeviceState = z.output<typeof deviceState>;
export type Playing = NonNullable<DeviceState['playing']>;

const heard = z.object({
  /** What was heard, without the wake phrase. When it is empty, no turn was taken. */
  text: z.string(),
  recognition_ms: z.number(),
  /** Whether the agent asked a question. It is set only in the result, and never in a push. */
  asked: z.boolean().default(false),
});
export type Heard = z.output<typeof heard>;

export function heardIn({ _meta }: JsonObject): Heard | undefined {
  return isObject(_meta) && HEARD_META in _meta ? heard.safeParse(_meta[HEARD_META]).data : undefined;
}

export const spoken = z.object({
  audio: z.string(),
  mime_type: z.string(),
  voice: z.string(),
  synthesis_ms: z.number(),
});
export type Spoken = z.output<typeof spoken>;

/** What a device did with a result. It is the answer to a push. */
export const report = z.object({
  funcs: z.array(z.object({ name: z.string(), status: z.enum(['done', 'skipped']), reason: z.string().optional() })),
  said: z.array(z.string()),
  /** A board's words for an alarm that it has set, but may be asleep for. */
  caveat: z.string().max(500).optional(),
});
export type Report = z.output<typeof report>;
export type FuncOutcome = Report['funcs'][number];

export function hasStopped({ funcs }: Report): boolean {
  return funcs.some(({ name, status }) => name === 'linx_stop' && status === 'done');
}
