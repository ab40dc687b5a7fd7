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
    `${wakePhrase ? `${wakePhrase},` : ''}现在几点?播放青花瓷。暂停。继续。下一首。换一首歌。别放了。停止播放。我想听刘德华的歌。来点音乐。声音大一点。小声一点。把音量调到40。倒计时。定一个计时器。8点半的闹钟。提醒我。叫我起床。切换到。天气怎么样?`,
  primer: (name) => `她的名字叫${name}。十二点。`,
  fullStop: '。',
  unfinished: /(把|和|跟|调到|调成|一个|那个|帮我|给我|我想听?|我要|提醒我|然后|还有|呃)$/,
  openings: ['已设好', '现在是', '好的，', '为你播放', '正在播放', '现在音量是', '已取消', '已改成'],
  sampleSentence: '你好，现在几点？',
  sentenceEnds: '。！？；',
  closingMarks: '”’）」',
  abbreviations: [],
};
