// The JSON messages of the Xiaozhi protocol. Fields and types that are not named here are ignored.
import { z } from 'zod';
import { RATE } from '../../../src/audio/wav.ts';
import { MAX_TURN_TEXT } from '../../../src/linx/protocol.ts';

const audioParams = z
  .object({
    format: z.enum(['opus', 'pcm']).default('opus'),
    sample_rate: z.number().default(RATE),
    channels: z.number().default(1),
    bit_depth: z.number().default(16),
    /** How many milliseconds of sound the board can hold. */
    play_buffer_duration: z.number().min(60).optional().catch(undefined),
  })
  .refine(
    ({ format, sample_rate, channels, bit_depth }) =>
      format === 'opus' || (sample_rate === RATE && channels === 1 && bit_depth === 16),
    'PCM must be mono, with 16 bits, at 16000 Hz',
  );

export const hello = z.object({
  type: z.literal('hello'),
  version: z.literal(1).default(1),
  transport: z.literal('websocket').default('websocket'),
  features: z.object({ mcp: z.boolean().optional() }).default({}),
  audio_params: audioParams.prefault({}),
});
export type Hello = z.output<typeof hello>;

const text = z.string().trim().max(MAX_TURN_TEXT);
const mode = z.enum(['auto', 'manual', 'realtime']);
export type Mode = z.output<typeof mode>;

export const MESSAGES = {
  listen: z.object({
    type: z.literal('listen'),
    state: z.enum(['start', 'stop', 'detect']),
    mode: mode.default('auto'),
    /** For `detect`: the wake word, or what the user typed. */
    text: text.default(''),
    /** For `detect`, from the hosted Linx: words that the board wants said. */
    text_response: text.optional(),
  }),
  abort: z.object({ type: z.literal('abort'), reason: z.string().nullish() }),
  mcp: z.object({ type: z.literal('mcp'), payload: z.unknown() }),
};
export type BoardMessage = z.output<(typeof MESSAGES)[keyof typeof MESSAGES]>;

/** The firmware has a face for each of these. */
export const EMOTIONS = {
  neutral: '😶',
  thinking: '🤔',
  happy: '🙂',
  confused: '🙄',
  sad: '😔',
  relaxed: '😌',
  surprised: '😲',
};
export type Emotion = keyof typeof EMOTIONS;
