import { execFile } from 'node:child_process';
import { toSamples, wavOf } from '../audio/wav.ts';
import { codeOf, UserError } from '../base/errors.ts';
import type { Language } from '../language/languages.ts';
import { SPEECH } from '../language/packs.ts';
import { languageOf, runsOf } from './writing-systems.ts';

const HEADER_BYTES = 44;

/** The text as a WAV file in espeak-ng's voice. Each run of one script is said in its own language. */
export async function espeakWav(text: string, language: Language, signal?: AbortSignal): Promise<Buffer> {
  const ssml = runsOf(plain(text).replaceAll('&', '&amp;'))
    .map((run) => `<voice name="${SPEECH[languageOf(run, language)].espeakVoice}">${run}</voice>`)
    .join('');
  const wav = await espeak(['-m', '--stdout'], ssml, signal);
  if (wav.length <= HEADER_BYTES) throw new UserError('espeak-ng gave no sound');
  // The header is written anew, since espeak-ng cannot fill in the length when it writes to a pipe.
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
