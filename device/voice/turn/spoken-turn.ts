import { RATE, wavOf } from '../../../src/audio/wav.ts';
import { messageOf } from '../../../src/base/errors.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Language } from '../../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, funcsResult } from '../../../src/linx/funcs.ts';
import { declaresLinx, type Ending, ending, HEAR_METHOD, heardIn, TURN_MS } from '../../../src/linx/protocol.ts';
import type { Recording } from '../../../src/listening/request-recorder.ts';
import type { Link } from '../../../src/mcp/client/link.ts';
import type { Calls, Said } from '../../link/calls.ts';
import type { EngineHost } from '../wake/engine-host.ts';

/** Anything longer is no plain stop, and is not worth the wake model's time. */
const LONGEST_STOP = 5 * RATE;

const STOP_PHRASES = Object.values(DEVICE_TEXT).flatMap(({ stopPhrases }) => stopPhrases);
const PLAIN_STOP = new RegExp(String.raw`^[\s\p{P}]*(${STOP_PHRASES.join('|')})[\s.!。！]*$`, 'iu');

export interface SpokenTurn {
  recording: Recording;
  /** The device's wake phrase, which a recording may begin with even if it did not wake it. */
  usualPhrase: string | undefined;
  language: Language;
  engines: EngineHost | undefined;
  calls: Calls;
  link: Link;
  log: Logger;
  signal: AbortSignal;
}

/** The platform's answer to a recording, or else the device's own. It throws only when it was cancelled. */
export async function answerTo(turn: SpokenTurn): Promise<JsonObject> {
  const { recording, language, engines, calls, link, log, signal } = turn;
  const { samples, phrase } = recording;
  let apology: JsonObject | undefined;
  try {
    const result = await calls.ask(audioOf(turn), signal);
    if (result.isError !== true || heardIn(result)) return result;
    // The platform could not recognise it.
    apology = result;
  } catch (error) {
    if (signal.aborted) throw error;
    // The link has logged its own outage.
    if (link.isUp) log.warn(messageOf(error));
  }
  const text = samples.length <= LONGEST_STOP ? await engines?.transcribe(samples, language, phrase) : undefined;
  if (text && isPlainStop(text)) return funcsResult([{ name: 'linx_stop' }]);
  return apology ?? errorResult(DEVICE_TEXT[language].turn[link.isUp ? 'failed' : 'unreachable']);
}

/** Undefined if the server cannot tell, for whatever reason: the turn that follows will report any fault. */
export async function endingOf(
  turn: Pick<SpokenTurn, 'recording' | 'usualPhrase' | 'link' | 'signal'>,
): Promise<Ending | undefined> {
  const { link, signal } = turn;
  if (!link.isUp || !declaresLinx(link.capabilities)) return undefined;
  const answer = await link.request(HEAR_METHOD, audioOf(turn), { timeoutMs: TURN_MS, signal }).catch(() => undefined);
  return ending.safeParse(answer?.ending).data;
}

function audioOf({ recording: { samples, phrase }, usualPhrase }: Pick<SpokenTurn, 'recording' | 'usualPhrase'>): Said {
  return {
    audio: wavOf(samples, RATE).toString('base64'),
    wake_phrase: phrase ?? usualPhrase,
    woken: phrase !== undefined,
  };
}

/** Music and alarms outlast the link, so this much must be understood without the platform. */
export function isPlainStop(text: string): boolean {
  return PLAIN_STOP.test(text);
}
