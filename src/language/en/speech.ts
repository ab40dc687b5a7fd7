import type { SpeechPack } from '../speech-types.ts';

export const speech: SpeechPack = {
  name: 'English',
  script: 'Latin',
  hasSpacesBetweenWords: true,
  defaultVoice: 'piper-ljspeech',
  espeakVoice: 'en-us',
  whisperCode: 'en',
  recognitionHints: (wakePhrase) =>
    ` ${wakePhrase ? `${wakePhrase}, ` : ''}play music. Pause. Stop. Next song. Skip. Turn it down. Volume 40. What is playing? Start a timer for 10 minutes. Wake me up at 8:15. Remind me. What's the weather? Be a teacher.`,
  sampleSentence: 'Hello, what time is it?',
  sentenceEnds: '',
  closingMarks: `"'”’)`,
  abbreviations: ['Mr', 'Mrs', 'Ms', 'Dr', 'St', 'vs', 'e.g', 'i.e'],
};
