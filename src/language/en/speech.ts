import type { SpeechPack } from '../speech-types.ts';

export const speech: SpeechPack = {
  name: 'English',
  script: 'Latin',
  hasSpacesBetweenWords: true,
  defaultVoice: 'piper-ljspeech',
  espeakVoice: 'en-us',
  whisperCode: 'en',
  recognitionHints: (wakePhrase) =>
    ` ${wakePhrase ? `${wakePhrase}, what` : 'What'} time is it? Pause. Stop. Next song. Skip. Play Imagine. Put on something by Adele. What song is this? Turn it down. Turn it up. Volume 40. Start a timer for 10 minutes. Wake me up at 8:15. Remind me. What's the weather tomorrow? Be a teacher.`,
  primer: (name) => ` Her name is ${name}. It is noon.`,
  fullStop: '.',
  unfinished:
    /\b(a|an|the|my|some|and|or|but|for|to|at|of|with|by|from|about|set|add|called|named|remind me|wake me|um|uh)$/i,
  openings: ['Okay,'],
  sampleSentence: 'Hello, what time is it?',
  sentenceEnds: '',
  closingMarks: `"'”’)`,
  abbreviations: ['Mr', 'Mrs', 'Ms', 'Dr', 'St', 'vs', 'e.g', 'i.e'],
};
