import type { Language } from '../../../src/language/languages.ts';

/** What people say to a speaker. Given as context, it tips a recogniser toward these words and simplified characters. */
export function hintsWith(wakePhrase?: string): Record<Language, string> {
  const [en, zh] = wakePhrase ? [`${wakePhrase}, `, `${wakePhrase}，`] : ['', ''];
  return {
    en: ` ${en}play music. Pause. Stop. Next song. Skip. Turn it down. Volume 40. What is playing? Start a timer for 10 minutes. Wake me up at 8:15. Remind me. What's the weather? Be a teacher.`,
    zh: `${zh}播放音乐。放一首歌。暂停。继续。别放了。下一首。把音量调到40。声音大一点。定一个计时器。倒计时。8点半的闹钟。提醒我。叫我起床。切换角色。天气怎么样？`,
  };
}
