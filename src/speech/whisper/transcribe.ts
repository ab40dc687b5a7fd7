import type { Tokenizer } from '@huggingface/tokenizers';
import { RATE } from '../../audio/wav.ts';
import { LANGUAGES, type Language } from '../../language/languages.ts';
import { SPEECH } from '../../language/packs.ts';
import { type Decoding, promptTokens, specialToken, tokensOf, type Whisper } from './whisper.ts';

/** Whisper was trained on 30 s. It repeats itself unless the speech is followed by some silence. */
const [MIN_SECONDS, MAX_SECONDS, PADDING_SECONDS] = [8, 30, 3];
/** More than anybody says, so a transcript that gets this long is repeating itself. */
const TOKENS_PER_SECOND = 12;
const MAX_TOKENS = 300;
/** Audio that is longer than this is taken to hold more words than `Speech.begins`. */
const MAX_BEGINNING_SECONDS = 2.8;
/** In nats: how much likelier another language must be than the speaker's own. */
const OWN_LANGUAGE_LEAD = 2;
/** Audio holds no words if the no-speech token scores above this and the transcript scores below `UNSURE`. */
const NO_SPEECH = Math.log(0.6);
/** Mean log probability under which Whisper is guessing. */
const UNSURE = -1;

export interface Speech {
  samples: Float32Array;
  language: Language;
  /** Text in the style that is expected, which makes its words and spellings likelier. */
  hints: Record<Language, string>;
  /** The audio is known to begin with these words. The decoder starts after them, so the result seldom has them. */
  begins?: string;
}

/** Empty when the audio holds no words. */
export async function transcribe(whisper: Whisper, tokenizer: Tokenizer, speech: Speech): Promise<string> {
  const { samples, hints, begins = '' } = speech;
  const seconds = samples.length / RATE;
  const write = await whisper.encode(samples, Math.min(MAX_SECONDS, Math.max(MIN_SECONDS, seconds + PADDING_SECONDS)));
  const [first] = await write().add([specialToken(tokenizer, 'startoftranscript')]);
  const scoreOf = (mark: string): number => first?.[specialToken(tokenizer, mark)] ?? 0;
  const lead = (language: Language): number =>
    scoreOf(SPEECH[language].whisperCode) + (language === speech.language ? OWN_LANGUAGE_LEAD : 0);
  const language = LANGUAGES.reduce((best, next) => (lead(next) > lead(best) ? next : best));

  const start = promptTokens(tokenizer, language, hints[language]);
  const [end, limit] = [
    specialToken(tokenizer, 'endoftext'),
    Math.min(MAX_TOKENS, Math.ceil((seconds + 1) * TOKENS_PER_SECOND)),
  ];
  const textAfter = async (known: string): Promise<string> => {
    const { ids, meanLogProbability } = await decodeGreedily(
      write(),
      [...start, ...tokensOf(tokenizer, known)],
      end,
      limit,
    );
    if (ids.length === 0 || (scoreOf('nocaptions') > NO_SPEECH && meanLogProbability < UNSURE)) return '';
    return cleanTranscript(tokenizer.decode(ids, { clean_up_tokenization_spaces: false }), ids.length === limit);
  };
  const text = await textAfter(begins);
  // Whisper sometimes ends the transcript straight after a forced beginning. It is then asked again without one.
  return begins && seconds > MAX_BEGINNING_SECONDS && !/\p{L}/u.test(text) ? textAfter('') : text;
}

function cleanTranscript(text: string, hitTokenLimit: boolean): string {
  const once = hitTokenLimit ? text.replace(/(.+?)(?:[\s\p{P}]*\1){2,}.*$/su, '$1') : text;
  // Whisper writes sounds in brackets, as subtitles do.
  return once.replace(/\[.*?\]|[(（].*?[)）]|\*.*?\*|[♪\ufffd]/g, '').trim();
}

async function decodeGreedily(
  decoding: Decoding,
  start: number[],
  end: number,
  limit: number,
): Promise<{ ids: number[]; meanLogProbability: number }> {
  const ids: number[] = [];
  let sum = 0;
  for (let next = start; ids.length < limit; next = ids.slice(-1)) {
    const [scores = new Float32Array(0)] = await decoding.add(next);
    // The tokens after `end` are special tokens, not text.
    let best = end;
    for (let id = 0; id < end; id++) if ((scores[id] ?? 0) > (scores[best] ?? 0)) best = id;
    sum += scores[best] ?? 0;
    if (best === end) break;
    ids.push(best);
  }
  return { ids, meanLogProbability: sum / (ids.length + 1) };
}
