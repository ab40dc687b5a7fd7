import { z } from 'zod';
import { checkWav } from '../../src/audio/read-wav.ts';
import { MAX_UTTERANCE_SECONDS } from '../../src/audio/wav.ts';
import { messageOf } from '../../src/base/errors.ts';
import { startOf } from '../../src/base/text.ts';
import { MAX_TURN_TEXT } from '../../src/linx/protocol.ts';
import type { Recogniser } from '../providers/speech/recogniser.ts';
import { SENSE } from './heard-words.ts';

/** What the user said, as every entry point takes it. Each adds its own fields with `safeExtend`. */
export const textOrAudio = z
  .object({
    text: z.string().trim().min(1).max(MAX_TURN_TEXT).optional().describe('What the user said'),
    audio: z
      .string()
      .optional()
      .describe(`In place of text: a WAV file of up to ${MAX_UTTERANCE_SECONDS} s, in base64`),
  })
  .refine(({ text, audio }) => (text === undefined) !== (audio === undefined), 'give either text or audio');

/**
 * The words in the audio, which may be none, or why they are not known. Each entry point reports a fault in its own
 * way.
 */
export type Recognition =
  { fault?: undefined; words: string } | { fault: 'invalid' | 'notSetUp' | 'failed'; cause: string };

export async function recogniseAudio(
  audio: string,
  about: Omit<Parameters<Recogniser['recognise']>[0], 'wav'>,
  recogniser: Recogniser,
  signal: AbortSignal | undefined,
): Promise<Recognition> {
  const wav = Buffer.from(audio, 'base64');
  try {
    checkWav(wav);
  } catch (error) {
    return { fault: 'invalid', cause: `audio: ${messageOf(error)}` };
  }
  if (!recogniser.isSetUp) return { fault: 'notSetUp', cause: 'the platform cannot understand speech yet' };
  try {
    return { words: startOf(await recogniser.recognise({ ...about, wav }, SENSE, signal), MAX_TURN_TEXT) };
  } catch (error) {
    return { fault: 'failed', cause: messageOf(error) };
  }
}
