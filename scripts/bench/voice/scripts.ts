// What the bench's voices say. It is model-written.
import type { Language } from '../../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../../src/language/packs.ts';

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

/** Requests in two halves, with a pause between. In the first four, the first half is a whole command by itself. */
export const HALVES: Record<Language, [first: string, second: string][]> = {
  en: [
    ['Set a timer for ten minutes', 'and thirty seconds'],
    ['What time is it', 'in London'],
    ['Wake me up at seven', 'every weekday'],
    ['Play Yesterday', 'by the Beatles'],
    ['Set a timer for', 'twelve minutes'],
    ['Remind me to', 'water the plants at six'],
    ['Add milk and', 'eggs to my shopping list'],
    ['Set the volume to', 'about thirty'],
  ],
  zh: [
    ['倒计时十分钟', '三十秒'],
    ['现在几点', '我是说伦敦'],
    ['七点叫我起床', '每个工作日'],
    ['播放红豆', '王菲唱的'],
    ['帮我定一个', '十二分钟的计时器'],
    ['六点提醒我', '给花浇水'],
    ['把牛奶和', '鸡蛋加到购物清单'],
    ['把音量调到', '百分之三十'],
  ],
};

/** The wake phrase and the request in one breath, with a comma's pause or with none. */
export function inOneBreath(language: Language, request: string, hasPause: boolean): string {
  const [pause, none, stop] = language === 'zh' ? ['，', '', '。'] : [', ', ' ', '.'];
  return `${DEVICE_TEXT[language].wakePhrase}${hasPause ? pause : none}${request}${stop}`;
}
