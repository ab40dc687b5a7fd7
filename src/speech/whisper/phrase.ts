// How likely it is that audio begins with a known phrase, and that it holds no more.
import type { Tokenizer } from '@huggingface/tokenizers';
import type { Language } from '../../language/languages.ts';
import { SPEECH } from '../../language/packs.ts';
import { languageOf } from '../writing-systems.ts';
import { type Decoding, promptTokens, specialToken, tokensOf, withLeadingSpace } from './whisper.ts';

/** A spelling whose first token is this many nats under another's adds nothing to the sum. */
const NEGLIGIBLE = 4;

/** A phrase as tokens, so that the tokenizer need not be kept. */
export interface Phrase {
  text: string;
  language: Language;
  /** The ways in which Whisper may write it, the usual one first. */
  spellings: number[][];
  /** What goes before a transcript: with no context, and with one that has the phrase in it. */
  plainPrompt: number[];
  primedPrompt: number[];
  fullStop: number[];
  end: number;
  /** The tokens that would make the phrase's last word a longer one. */
  wordPieces: Int32Array;
}

/** A decoder run that has had its prompt, and the log probability of each token coming first. */
export interface Opening {
  decoding: Decoding;
  first: Float32Array;
}

export interface Likelihood {
  logProbability: number;
  /** The probability that the transcript ends after the phrase. */
  ending: number;
}

export function phraseOf(tokenizer: Tokenizer, text: string): Phrase {
  const language = languageOf(text, 'en');
  const { hasSpacesBetweenWords, fullStop, primer } = SPEECH[language];
  const words = inRealWords(text);
  const [usual = [], ...others] = spellingsOf(words).map((each) => tokensOf(tokenizer, withLeadingSpace(each)));
  const end = specialToken(tokenizer, 'endoftext');
  const isPiece = (id: number): boolean => hasSpacesBetweenWords && /^[a-z]/i.test(tokenizer.id_to_token(id) ?? '');
  // In small letters, a name falls into short pieces that any talk begins with.
  const small = tokensOf(tokenizer, withLeadingSpace(words.toLowerCase()));
  const hasSmall = words !== words.toLowerCase() && small.length <= usual.length;
  return {
    text,
    language,
    spellings: [usual, ...others, ...(hasSmall ? [small] : [])],
    plainPrompt: promptTokens(tokenizer, language, ''),
    primedPrompt: promptTokens(tokenizer, language, primer(words)),
    fullStop: tokensOf(tokenizer, fullStop),
    end,
    wordPieces: Int32Array.from({ length: end }, (_, id) => id).filter(isPiece),
  };
}

/** With and without a comma after a greeting, and with and without capitals after it. */
function spellingsOf(words: string): string[] {
  const [, first, gap, rest] = /^(\p{Script=Han}{2}(?=.{2})|\S+(?= ))( ?)(.+)$/u.exec(words) ?? [];
  if (!rest) return [words];
  return [...new Set([rest, rest.toLowerCase()])].flatMap((end) => [`${first}${gap}${end}`, `${first},${gap}${end}`]);
}

export async function openingOf(decoding: Decoding, prompt: number[]): Promise<Opening> {
  const [first = new Float32Array(0)] = await decoding.add(prompt);
  return { decoding, first };
}

/** The log probability of the phrase's first token alone, which costs no further step. */
export function firstTokenScore({ first }: Opening, { spellings }: Phrase): number {
  return logOfSum([...new Set(spellings.map(([id = 0]) => id))].map((id) => first[id] ?? 0));
}

/** Summed over `spellings`. Each costs one step of the decoder. */
export async function likelihoodOf(
  { decoding, first }: Opening,
  { spellings, fullStop, end, wordPieces }: Phrase,
): Promise<Likelihood> {
  const best = Math.max(...spellings.map(([id = 0]) => first[id] ?? 0));
  const each: Likelihood[] = [];
  for (const tokens of spellings) {
    const [start = 0] = tokens;
    if ((first[start] ?? 0) < best - NEGLIGIBLE) continue;
    const rows = [first, ...(await decoding.fork().add([...tokens, ...fullStop], tokens.length + fullStop.length))];
    const [afterWords = first, afterStop = first] = [rows[tokens.length], rows.at(-1)];
    const goesOn = wordPieces.reduce((sum, id) => sum + Math.exp(afterWords[id] ?? 0), 0);
    each.push({
      logProbability: tokens.reduce((sum, id, at) => sum + (rows[at]?.[id] ?? 0), Math.log(Math.max(1e-6, 1 - goesOn))),
      ending: endingIn(afterStop, end, start),
    });
  }
  const logProbability = logOfSum(each.map((one) => one.logProbability));
  const ending = each.reduce((sum, one) => sum + one.ending * Math.exp(one.logProbability - logProbability), 0);
  return { logProbability, ending };
}

/** The probability that a transcript which begins with this phrase ends with it. It takes one step. */
export async function endingAfter(text: string, decoding: Decoding, tokenizer: Tokenizer): Promise<number> {
  const [language, words] = [languageOf(text, 'en'), inRealWords(text)];
  const { primer, fullStop } = SPEECH[language];
  const tokens = tokensOf(tokenizer, withLeadingSpace(words) + fullStop);
  const { first } = await openingOf(decoding, [...promptTokens(tokenizer, language, primer(words)), ...tokens]);
  return endingIn(first, specialToken(tokenizer, 'endoftext'), tokens[0] ?? 0);
}

/** With little audio, Whisper often starts again where it should end. */
function endingIn(scores: Float32Array, end: number, start: number): number {
  return Math.exp(scores[end] ?? 0) + Math.exp(scores[start] ?? 0);
}

/** Whisper is surer of those. */
function inRealWords(text: string): string {
  return text.replace('Linxbox', 'Links Box');
}

function logOfSum(logs: number[]): number {
  const top = Math.max(...logs);
  return top + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - top), 0));
}
