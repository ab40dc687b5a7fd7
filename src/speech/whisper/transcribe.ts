import type { Tokenizer } from '@huggingface/tokenizers';
import { atUsualLevel, RATE } from '../../audio/wav.ts';
import { LANGUAGES, type Language } from '../../language/languages.ts';
import { SPEECH } from '../../language/packs.ts';
import { endingAfter } from './phrase.ts';
import { MAX_BRANCHING, MAX_GAP, type Path, pathsOf } from './search.ts';
import { type Decoding, promptTokens, specialToken, tokensOf, type Whisper, withLeadingSpace } from './whisper.ts';

/** Whisper was trained on 30 s. It repeats itself unless the speech is followed by some silence. */
const [MIN_SECONDS, MAX_SECONDS, PADDING_SECONDS] = [8, 30, 3];
/** More than anybody says, so a transcript that gets this long is repeating itself. */
const TOKENS_PER_SECOND = 12;
const MAX_TOKENS = 300;
/** In nats: how much likelier another language must be than the speaker's own. */
const OWN_LANGUAGE_LEAD = 2;
const MAX_ALTERNATIVES = 9;
/** A transcript with this log probability is not worth the time that alternatives take. */
const SURE = -0.75;
/** A transcript with less evidence is invented. More is needed when the no-speech token scores above `NO_SPEECH`. */
const [MIN_EVIDENCE, MIN_EVIDENCE_IN_NOISE, NO_SPEECH] = [0.4, 0.65, Math.log(0.5)];
/** Short audio is the phrase alone if it is this likely to end there, and its transcript is unsure or from the phrase. */
const PHRASE_ALONE = { seconds: 3, logProbability: -3, ending: 0.7 };
const NO_WORDS: Transcript = { text: '', isDoubtful: false, alternatives: [] };

export interface Speech {
  samples: Float32Array;
  language: Language;
  /** Text in the style that is expected, which makes its words and spellings likelier. */
  hints: Record<Language, string>;
  /** The audio is known to begin with this phrase. The decoder starts after it, so the result seldom has it. */
  phrase?: string;
  /** Whether to look for alternatives, which takes several times as long. */
  wantsAlternatives?: boolean;
  signal?: AbortSignal;
}

export interface Transcript {
  /** Empty when the audio holds no words. */
  text: string;
  /** It is short, and other words came near. */
  isDoubtful: boolean;
  /** Those, if they were asked for, the likeliest first. */
  alternatives: string[];
}

export async function transcribe(whisper: Whisper, tokenizer: Tokenizer, speech: Speech): Promise<Transcript> {
  const { samples, hints, phrase, wantsAlternatives, signal } = speech;
  const seconds = samples.length / RATE;
  const padded = Math.min(MAX_SECONDS, Math.max(MIN_SECONDS, seconds + PADDING_SECONDS));
  const write = await whisper.encode(atUsualLevel(samples), padded);
  const [marks] = await write().add([specialToken(tokenizer, 'startoftranscript')]);
  const scoreOf = (mark: string): number => marks?.[specialToken(tokenizer, mark)] ?? 0;
  const lead = (language: Language): number =>
    scoreOf(SPEECH[language].whisperCode) + (language === speech.language ? OWN_LANGUAGE_LEAD : 0);
  const language = LANGUAGES.reduce((best, next) => (lead(next) > lead(best) ? next : best));

  const known = phrase ? tokensOf(tokenizer, `${withLeadingSpace(phrase)},`) : [];
  const maxTokens = Math.min(MAX_TOKENS, Math.ceil((seconds + 1) * TOKENS_PER_SECOND));
  const decode = (ids: number[]): string => tokenizer.decode(ids, { clean_up_tokenization_spaces: false });
  const textOf = ({ ids }: Path): string =>
    ids.length > 0 ? cleaned(decode(ids), ids.length === maxTokens, phrase) : '';
  const paths = pathsOf({
    decoding: write(),
    prompt: [...promptTokens(tokenizer, language, hints[language]), ...known],
    end: specialToken(tokenizer, 'endoftext'),
    maxTokens,
    isPunctuation: (id) => /^\p{P}$/u.test(decode([id])),
    signal,
  });
  const first: Path = (await paths.next()).value;
  const text = textOf(first);
  const unhinted = [...promptTokens(tokenizer, language, ''), ...known];
  const needed = scoreOf('nocaptions') > NO_SPEECH ? MIN_EVIDENCE_IN_NOISE : MIN_EVIDENCE;
  if (!/[\p{L}\p{N}]/u.test(text)) return NO_WORDS;
  const { evidence, logProbability } = await supportFor(first.ids, unhinted, write(), whisper);
  if (evidence < needed) return NO_WORDS;
  // Made to go on after the phrase, Whisper may write the phrase's own sound again: a part of it, or other words.
  const isSuspect = logProbability < PHRASE_ALONE.logProbability || lettersOf(phrase ?? '').includes(lettersOf(text));
  const mayBePhrase = phrase && seconds < PHRASE_ALONE.seconds && isSuspect;
  if (mayBePhrase && (await endingAfter(phrase, write(), tokenizer)) > PHRASE_ALONE.ending) return NO_WORDS;
  const others: Path[] = [];
  for await (const path of wantsAlternatives ? paths : []) if (others.push(path) === MAX_ALTERNATIVES) break;
  const alternatives = others
    .filter(({ logProbability }) => logProbability > first.logProbability - MAX_GAP)
    .sort((a, b) => b.logProbability - a.logProbability)
    .map(textOf);
  const isDoubtful = first.hasRivals && first.ids.length < MAX_BRANCHING && first.logProbability < SURE;
  return { text, isDoubtful, alternatives };
}

/**
 * Given noise, Whisper writes one of its hints, or a subtitle's "Thank you". So a transcript's first tokens are scored
 * again with no hints. The evidence is 0 if they are as likely in silence as in this audio, and 1 if here they are certain.
 */
async function supportFor(
  ids: number[],
  prompt: number[],
  heard: Decoding,
  whisper: Whisper,
): Promise<{ evidence: number; logProbability: number }> {
  const scored = ids.slice(0, MAX_BRANCHING);
  const scoreIn = async (decoding: Decoding): Promise<number> => {
    const rows = await decoding.add([...prompt, ...scored.slice(0, -1)], scored.length);
    return scored.reduce((sum, id, at) => sum + (rows[at]?.[id] ?? 0), 0);
  };
  const logProbability = await scoreIn(heard);
  return { logProbability, evidence: 1 - logProbability / (await scoreIn(await whisper.silence())) };
}

function cleaned(text: string, hitTokenLimit: boolean, phrase: string | undefined): string {
  const once = hitTokenLimit ? text.replace(/(.+?)(?:[\s\p{P}]*\1){2,}.*$/su, '$1') : text;
  // Whisper writes sounds in brackets, as subtitles do.
  const words = once.replace(/\[.*?\]|[(（].*?[)）]|\*.*?\*|[♪\ufffd]/g, '').trim();
  // After a short request it often starts again, from the phrase or from the request.
  const [sentence = '', ...more] = words.split(/(?<=[。！？]|[.!?] )/);
  const repeats = [lettersOf(sentence), lettersOf(`${phrase}${sentence}`)];
  // A repeat that has no mark at its end was cut off.
  const isRepeat = (next: string): boolean =>
    repeats.some(
      (whole) => whole === lettersOf(next) || (!/\p{P}\s*$/u.test(next) && whole.startsWith(lettersOf(next))),
    );
  return more.every(isRepeat) ? sentence.trim() : words;
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
