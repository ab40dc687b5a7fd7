// What the bench's voices say. It is model-written, as are the phrases that it borrows from the tests.
import { readFileSync } from 'node:fs';
import type { Language } from '../../../src/language/languages.ts';

/** A request, and a pattern that the events after it must match. */
export type Request = [text: string, outcome: RegExp];

const [PAUSED, STOPPED] = [/play\.paused/, /"reason":"stopped"(?!.*play\.started)/];
const [LOUDER, SOFTER] = [/"level":60/, /"level":40/];
const level = (wanted: number): RegExp => new RegExp(`"level":${wanted}\\b`);
const plays = (title: string): RegExp => new RegExp(`play\\.started[^}]*"title":"${title}"`);
const timer = (seconds: number): RegExp => new RegExp(`"seconds":${seconds}\\b`);
const alarm = (time: string): RegExp => new RegExp(`alarm\\.set[^}]*T${time}`);

export const LIBRARY = [
  'Bench/Queue/01 First.wav',
  'Bench/Queue/02 Second.wav',
  '周璇/金嗓子/夜上海.wav',
  '邓丽君/岛国情歌/月亮代表我的心.wav',
  '周杰伦/叶惠美/晴天.wav',
  '王菲/唱游/红豆.wav',
  'The Beatles/Help/Yesterday.wav',
  "Queen/Jazz/Don't Stop Me Now.wav",
  'Louis Armstrong/Singles/What a Wonderful World.wav',
  'Eagles/Hits/Hotel California.wav',
];

/** Each is said while "First" plays at volume 50, with "Second" queued. */
export const REQUESTS: Record<Language, Request[]> = {
  en: [
    ['play Yesterday', plays('Yesterday')],
    ['play Hotel California', plays('Hotel California')],
    ['play something by Queen', plays("Don't Stop Me Now")],
    ['put on What a Wonderful World', plays('What a Wonderful World')],
    ['play some music', /play\.started/],
    ['stop', STOPPED],
    ['stop the music', STOPPED],
    ['pause', PAUSED],
    ['next song', plays('Second')],
    ['skip this one', plays('Second')],
    ['turn it up', LOUDER],
    ['a bit quieter please', SOFTER],
    ['set the volume to thirty', level(30)],
    ['volume eighty', level(80)],
    ['set a timer for five minutes', timer(300)],
    ['start a timer for half an hour', timer(1800)],
    ['wake me up at seven tomorrow', alarm('07:00')],
    ['set an alarm for six thirty in the morning', alarm('06:30')],
    ['what song is this', /"say"[^}]*First/],
    ['be a pirate', /role\.changed/],
  ],
  zh: [
    ['播放夜上海', plays('夜上海')],
    ['我想听月亮代表我的心', plays('月亮代表我的心')],
    ['放一首周杰伦的歌', plays('晴天')],
    ['播放王菲的红豆', plays('红豆')],
    ['来点音乐', /play\.started/],
    ['停止播放', STOPPED],
    ['别放了', STOPPED],
    ['暂停', PAUSED],
    ['下一首', plays('Second')],
    ['换一首歌', plays('Second')],
    ['声音大一点', LOUDER],
    ['小声一点', SOFTER],
    ['音量调到百分之三十', level(30)],
    ['把音量调到八十', level(80)],
    ['定一个五分钟的计时器', timer(300)],
    ['倒计时半小时', timer(1800)],
    ['明天早上七点叫我起床', alarm('07:00')],
    ['定一个早上六点半的闹钟', alarm('06:30')],
    ['这是什么歌', /"say"[^}]*First/],
    ['切换到英语老师', /role\.changed/],
  ],
};

/** Talk that begins like the wake phrase. */
const NEAR_MISSES: Record<Language, string> = {
  en: `Hey, look at this box.|Hey Linda, how are you?|He likes books a lot.|The links are broken.|Hey, the lunch box is here.
    Hey, listen to me.|Hello, is Lindsey there?|Hello, let's talk.|A big box arrived today.|They think so.|Hey, thanks a lot.|Check your inbox.`,
  zh: `你好，请问去火车站怎么走？|你好厉害，这么快就做完了。|你好像没听清楚我的意思。|你好小姐，这是您的快递。|你要小心一点。|你还联系他吗？
    你好邻居，我是新搬来的。|小李今天没有来。|你好好想想。|你好，我叫王明。|小朋友们大家好。|你的小名叫什么？`,
};

/** Speech that is not meant for the speaker. */
export function otherTalk(language: Language): string[] {
  const phrases = readFileSync('test/platform/conversation/understanding/phrases.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line): string => JSON.parse(line).text)
    .filter((text) => /\p{Script=Han}/u.test(text) === (language === 'zh') && !/linx|灵矽|http/i.test(text));
  // Chinese takes five times as long to synthesise.
  const some = phrases.filter((_, index) => language === 'en' || index % 2 === 0);
  return [...NEAR_MISSES[language].split(/\||\n */), ...some];
}
