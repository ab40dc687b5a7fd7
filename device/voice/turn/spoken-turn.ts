import { RATE, wavOf } from '../../../src/audio/wav.ts';
import { messageOf } from '../../../src/base/errors.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Language } from '../../../src/language/languages.ts';
import { errorResult, funcsResult } from '../../../src/linx/funcs.ts';
import { heardIn } from '../../../src/linx/protocol.ts';
import type { Link } from '../../../src/mcp/client/link.ts';
import type { Calls } from '../../link/calls.ts';
import type { Ears } from '../wake/engine-host.ts';
import type { Recording } from './speech-detector.ts';
import { isPlainStop } from './plain-stop.ts';

/** Anything longer is no plain stop, and is not worth the wake model's time. */
const LONGEST_STOP = 5 * RATE;

const WORDS: Record<Language, { unreachable: string; failed: string }> = {
  en: { unreachable: 'I cannot reach the platform.', failed: 'Sorry, I got no answer.' },
  zh: { unreachable: '我连不上平台。', failed: '抱歉，我没有得到回答。' },
};

export interface SpokenTurn {
  recording: Recording;
  /** The device's wake phrase, which a recording may begin with even if it did not wake it. */
  usualPhrase: string | undefined;
  language: Language;
  ears: Ears | undefined;
  calls: Calls;
  link: Link;
  log: Logger;
  signal: AbortSignal;
}

/** The platform's answer to a recording, or else the device's own. It throws only when it was cancelled. */
export async function answerTo(turn: SpokenTurn): Promise<JsonObject> {
  const { recording, usualPhrase, language, ears, calls, link, log, signal } = turn;
  const { samples, phrase } = recording;
  let apology: JsonObject | undefined;
  try {
    const audio = wavOf(samples, RATE).toString('base64');
    const result = await calls.ask({ audio, wake_phrase: phrase ?? usualPhrase, woken: phrase !== undefined }, signal);
    if (result.isError !== true || heardIn(result)) return result;
    // The platform could not recognise it.
    apology = result;
  } catch (error) {
    if (signal.aborted) throw error;
    // The link has logged its own outage.
    if (link.isUp) log.warn(messageOf(error));
  }
  const text = samples.length <= LONGEST_STOP ? await ears?.transcribe(samples, language, phrase) : undefined;
  if (text && isPlainStop(text)) return funcsResult([{ name: 'linx_stop' }]);
  return apology ?? errorResult(WORDS[language][link.isUp ? 'failed' : 'unreachable']);
}
