import { execFile } from 'node:child_process';
import { toSamples, wavOf } from '../audio/wav.ts';
import { codeOf, UserError } from '../base/errors.ts';
import type { Language } from '../language/languages.ts';

/** Plain `cmn` reads Chinese as if its pinyin were English. */
const VOICES: Record<Language, string> = { en: 'en-us', zh: 'cmn-latn-pinyin' };
const HEADER_BYTES = 44;
const RUNS = /\P{L}*\p{Script=Han}(?:\p{Script=Han}|\P{L})*|\P{Script=Han}+/gu;

/** The language that a text is said in. Digits and signs alone take the speaker's. */
export function languageOf(text: string, fallback: Language): Language {
  return /\p{Script=Han}/u.test(text) ? 'zh' : /\p{L}/u.test(text) ? 'en' : fallback;
}

/** The text as a WAV file in espeak-ng's voice. Each stretch of Chinese or English gets its own language. */
export async function espeakWav(text: string, language: Language, signal?: AbortSignal): Promise<Buffer> {
  const ssml = [...plain(text).replaceAll('&', '&amp;').matchAll(RUNS)]
    .map(([run]) => `<voice name="${VOICES[languageOf(run, language)]}">${run}</voice>`)
    .join('');
  const wav = await espeak(['-m', '--stdout'], ssml, signal);
  if (wav.length <= HEADER_BYTES) throw new UserError('espeak-ng gave no sound');
  // On a pipe, its header cannot know the length.
  return wavOf(toSamples(wav.subarray(HEADER_BYTES)), wav.readUInt32LE(24));
}

/** The text in phonetic letters, with a comma between its clauses. */
export async function phonemesOf(text: string, voice: string): Promise<string> {
  const lines = (await espeak(['-q', '--ipa', '-v', voice], plain(text))).toString();
  // "(en)" marks a change of language.
  return lines
    .replace(/\([a-z-]+\)/g, '')
    .trim()
    .replace(/\s*\n\s*/g, ', ');
}

/** espeak-ng takes brackets and control characters as commands. */
function plain(text: string): string {
  return text.replace(/[[\]<>\p{Cc}]/gu, ' ');
}

function espeak(args: string[], input: string, signal?: AbortSignal): Promise<Buffer> {
  const options = { encoding: 'buffer', maxBuffer: 32 << 20, timeout: 20_000, killSignal: 'SIGKILL', signal } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('espeak-ng', ['-b', '1', '--stdin', ...args], options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (codeOf(error) === 'ENOENT')
        reject(new UserError('espeak-ng is not installed: run `sudo apt install espeak-ng`'));
      else reject(new UserError(`espeak-ng failed: ${stderr.toString().trim() || error.message}`));
    });
    child.stdin?.on('error', () => {}).end(input);
  });
}
