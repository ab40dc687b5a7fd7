import type { SpeechPack } from '../speech-types.ts';

export const speech: SpeechPack = {
  name: 'Chinese',
  script: 'Han',
  hasSpacesBetweenWords: false,
  defaultVoice: 'kokoro-xiaoxiao',
  // Plain `cmn` reads Chinese as if its pinyin were English.
  espeakVoice: 'cmn-latn-pinyin',
  whisperCode: 'zh',
  // These also make Whisper write simplified characters.
  recognitionHints: (wakePhrase) =>
    `${wakePhrase ? `${wakePhrase}，` : ''}播放音乐。放一首歌。暂停。继续。别放了。下一首。把音量调到40。声音大一点。定一个计时器。倒计时。8点半的闹钟。提醒我。叫我起床。切换角色。天气怎么样？`,
  sampleSentence: '你好，现在几点？',
  sentenceEnds: '。！？；',
  closingMarks: '”’）」',
  abbreviations: [],
};
