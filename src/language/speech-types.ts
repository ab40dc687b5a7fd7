/** What recognition and synthesis must know of a language. An idle speaker loads it, so it imports no library. */
export interface SpeechPack {
  /** In English, for `--help`. */
  name: string;
  /** The Unicode script that it is written in, as `\p{Script=…}` names it. It decides which voice says a text. */
  script: string;
  hasSpacesBetweenWords: boolean;
  /** The default of its `--voice-…` flag: a name in `src/speech/catalog.ts`, or `espeak`. */
  defaultVoice: string;
  /** One of `espeak-ng --voices`. */
  espeakVoice: string;
  /** The name of Whisper's token for the language: `en` for `<|en|>`. */
  whisperCode: string;
  /**
   * Typical requests. Whisper is given them as earlier speech, which makes their words and spellings likelier. The
   * English and Chinese ones were tuned on the voice benchmark's requests, in synthetic voices.
   */
  recognitionHints(wakePhrase?: string): string;
  /** Earlier speech that shows Whisper how a wake phrase is spelt, and does not begin with it. */
  primer(name: string): string;
  fullStop: string;
  /** Matches a request's last word if no request ends so. */
  unfinished: RegExp;
  /** Words that many replies begin with. Their sound is kept ready, and plays while the rest is synthesised. */
  openings: string[];
  /** What the console's "Test" button gives to a model. */
  sampleSentence: string;
  /** Marks that end a sentence whatever follows them. `.`, `!`, `?` and `…` before a space do so in every language. */
  sentenceEnds: string;
  /** Quotes and brackets that still belong to a sentence after its last mark. */
  closingMarks: string;
  /** Words after which a full stop does not end the sentence. */
  abbreviations: string[];
}
