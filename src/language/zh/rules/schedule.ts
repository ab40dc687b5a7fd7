import type { Rule } from '../../rules-types.ts';
import { DURATION, WHEN } from './time.ts';

const FOR = `(?<duration>${DURATION})`;
const LATER = `(?:再?过${FOR}|(?<duration>${DURATION})[以之]?后)`;
const SET = '(?:(?:设置|设定|设|定|订|上|来|开始|开|调|加|添加|创建|新建|启动)(?:一?个|一下)?)?';
const TIMER = '(?:倒计时|计时器|定时器|计时|定时)';
const ALARM = '(?:闹钟|闹铃)';
const WAKE = '(?:(?:叫|喊)醒?我们?(?:起床|起来|一下|一声)?|把我叫醒|起床)';
const REMIND = '(?:记得|别忘了)?提醒(?:一下)?我们?(?:一下)?';
const TODOS = '(?:我的)?(?:(?:待办|代办)(?:事项|清单|列表)?|(?:任务|购物)?清单|备忘录)[里中上]?面?';
const DROP = '(?:取消|删除|删掉|删|去掉|清除|清空|撤销|关掉|关闭|关|停止|停掉|结束)';
const SHOW = '(?:查看|查|看看|看|列出|显示|念|读|说说|告诉我)(?:一下)?';

/** For each kind, and for which of that kind. */
function aboutEach(tool: string, says: (one: string, noun: string) => string[], more: Partial<Rule> = {}): Rule[] {
  return Object.entries({ timer: TIMER, alarm: ALARM, reminder: '提醒(?:事项)?' }).map(([kind, noun]) => {
    const which = `(?:(?<duration>${DURATION})|(?<which>${WHEN})|(?<label>(?!所有|全部)[^的]{1,10}?))`;
    const one = `(?:我的?|刚才的?)?(?:[那这]个)?(?:${which}的?(?:[那这]个)?)??${noun}`;
    return { tool, ...more, args: { kind, ...more.args }, says: says(one, noun) };
  });
}

export const schedule: Rule[] = [
  { tool: 'extend_timer', says: [`[给把]?${TIMER}再?(?:加上?|增加|延长)${FOR}`] },
  {
    tool: 'set_timer',
    says: [
      `${SET}${TIMER},?${FOR}(?:,?(?<label>(?!.*(?:什么|[吗了]$))[^\\d]{2,10}))?`,
      `${SET}${FOR}(?:[以之]?后)?的?(?:(?<label>[^的]{1,8}?)的?)??(?:${TIMER}|${ALARM})`,
      `(?:设|定|计)(?:一?个|一?下)?时?,?${FOR}`,
      `(?<label>[^,我不别]{2,6}?),?${SET}${TIMER}${FOR}`,
      `${LATER},?(?:${WAKE}|${REMIND}|响铃?)`,
    ],
  },
  {
    tool: 'set_reminder',
    says: [
      `${LATER},?${REMIND},?(?<label>.+)`,
      `${REMIND}${LATER},?(?<label>.+)`,
      `(?!.*除了)在?(?<around>${WHEN})(?:的时候)?,?(?:${REMIND}|叫我(?!起床|起来|一下|一声)),?(?:(?<around>${WHEN}))?(?<label>.+)`,
      `${REMIND},?在?(?<around>${WHEN})(?:的时候)?,?(?<label>[^点时:半分\\d].+)`,
      `${SET}(?<around>${WHEN})(?:的提醒,?(?<label>.+)|的?(?<label>.+?)的?提醒)`,
      `${SET}提醒,?(?<around>${WHEN}),?(?<label>[^点时:半分\\d].+)`,
    ],
  },
  {
    tool: 'set_alarm',
    says: [
      `(?:${SET}${ALARM},?)?(?<waking>${WHEN})(?:的时候)?,?(?:记得|准时|要)?${WAKE}`,
      `${SET}(?<waking>${WHEN})的?(?:起床|叫我起床)的?${ALARM}|叫我(?<waking>${WHEN})起床`,
      `(?:(?<when>${WHEN}),?(?:帮我|给我)?)?${SET}(?:(?<when>${WHEN})(?:的?(?<label>[^的]{2,8}?))??的?)?${ALARM}(?<=[点时:].*)`,
      `(?:把|${SET})${ALARM},?(?:[设定调][置]?[在到为成])?(?<when>${WHEN})的?`,
      `(?<when>${WHEN})${REMIND}|(?<when>${WHEN})的?${ALARM},?(?:设置|设定|设|定|订|上)(?:一?个|一?下|上|好)?`,
    ],
  },
  { tool: 'set_alarm', says: [`(?:设置|设|定)一?个?${ALARM}`], chatty: true },
  { tool: 'set_timer', says: [`(?:设置|设|定|开始)一?个?${TIMER}`], chatty: true },
  {
    tool: 'snooze',
    says: [
      `(?:让?我)?再(?:让我)?[睡眯躺](?:个?${FOR}|一?会儿?|一下)`,
      `(?:把?${ALARM})?(?:贪睡|稍后提醒|推迟|延迟|延后)(?:${ALARM})?(?:${FOR})?`,
      `${ALARM}?(?:${LATER}|[等过待]一?会儿?|稍后)再(?:叫我|响|提醒我?)`,
    ],
  },
  ...aboutEach(
    'cancel_alarm',
    (_one, noun) => [
      `${DROP}我?(?:所有|全部)的?${noun}`,
      `把?我?(?:所有|全部)?的?${noun}(?:全部?都?|都)${DROP}掉?了?`,
      `把?(?:所有|全部)的?${noun}${DROP}掉?了?`,
    ],
    { args: { all: true } },
  ),
  ...aboutEach('cancel_alarm', (one) => [
    `${DROP}掉?${one}`,
    `把${one}给?${DROP}掉?了?`,
    `(?!.*[不别没])${one}(?:取消|删除|删掉|关掉|删了)掉?`,
    `${one}不[要用]了`,
  ]),
  { tool: 'cancel_alarm', args: { kind: 'timer' }, says: [`(?:别|不用|不要)${TIMER}了`] },
  ...aboutEach('list_alarms', (one, noun) => [
    `(?:${SHOW})?我?(?:现在|今天|明天)?都?(?:有|设了|定了|设置了)(?:哪些|什么|几个|几点的)${noun}`,
    `${SHOW}(?:我的|所有的?)?${noun}(?:列表)?|我的${noun}|${noun}列表`,
    `我?(?:${WHEN})?(?:有没有[设定]?${noun}|[有设定]了?${noun}了?吗)`,
    `${one}(?:还[有剩要差]下?(?:多久|多长时间|多少时间|几分钟|多少)(?:到|响|结束)?|是?(?:[定设](?:的是?|在|了))?几点(?:响|的)?|什么时候响|有哪些)`,
  ]),
  { tool: 'list_alarms', args: { kind: 'timer' }, says: ['还[有剩]下?(?:多久|多长时间|多少时间|几分钟)'] },
  {
    tool: 'get_time',
    says: [
      '(?:告诉我)?(?:现在)?是?(?:几点钟?|什么时间)(?:了|啦)?|(?:当前|现在的?)时间|报一?下?时间?',
      '(?:告诉我)?今天是?(?:几月)?(?:几号|几日|多少号|星期几|周几|礼拜几|什么日期|的?日期)(?:星期几)?了?',
    ],
  },
  {
    tool: 'list_todos',
    says: [
      `${SHOW}${TODOS}`,
      `(?:${SHOW})?${TODOS}都?还?有(?:什么|啥|哪些)(?:事情?)?`,
      `我?(?:今天)?还?有(?:什么|啥|哪些)(?:${TODOS}(?:[要没]做)?|事情?[要没]做)`,
      '我的待办(?:事项|清单|列表)?',
    ],
  },
  { tool: 'clear_todos', says: [`清空${TODOS}`] },
  {
    tool: 'complete_todo',
    says: [
      `把?(?<text>.+?)从${TODOS}(?:删除|删掉|删|移除|去掉|划掉)了?`,
      `(?:删除|删掉|划掉|移除|完成)${TODOS}的?[:,]?(?<text>.+)`,
      `把?(?:${TODOS}的?)?(?<text>[^,]+?)(?:[这那][项条个件]事?)?,?(?:可以)?(?:标记?[为成]?已?完成|划掉|勾掉)了?`,
      `从${TODOS}(?:删除|删掉|移除|去掉|划掉)(?<text>.+)`,
      `把${TODOS}的?(?<text>.+?)(?:删除|删掉|删|去掉)了?`,
    ],
  },
  {
    tool: 'complete_todo',
    says: [
      '(?<text>[^,]+?)(?:[这那][项条个件]事?)?(?:已经)?(?:做完|完成|办完|搞定)了',
      '(?:删除|删掉|划掉)(?<text>.+)',
    ],
    guess: true,
  },
  {
    tool: 'add_todo',
    says: [
      `把(?<text>.+?)(?:添加|加入|加|记|写|放)[到进在]?${TODOS}`,
      `(?:添加|加|新增|新建|记)(?:一?[个条项])?${TODOS}[:, ]?(?<text>.+)`,
      `[在往]?${TODOS}(?:添加|加上|加|记上|记)(?:一?[个条项])?[:, ]?(?<text>.+)`,
      `(?:添加|加)(?<text>.+)到${TODOS}`,
      '记一下[:,]?(?<text>.+)',
    ],
  },
  // With no time that the rules can read, it is at least written down.
  { tool: 'add_todo', args: { not_a_reminder: true }, says: ['提醒我(?<text>(?!的|干|.*(?:[了的吗谁]|什么)$).+)'] },
];

/** While an alarm rings, turning it off means silence, and must not delete tomorrow's. */
export const dismissal: Rule[] = [
  {
    tool: 'stop_playback',
    args: { only_if_ringing: true },
    says: [
      `(?:关掉|关闭|关|停止|停掉)(?:${ALARM}|${TIMER}|响铃|铃声)`,
      `把?(?:${ALARM}|铃声)(?:关掉?|停止|停掉?|停下来?)了?`,
      `${ALARM}?(?:别|不要)再?[响吵叫]了|我(?:醒|起来|起床|知道)了`,
    ],
    guess: true,
  },
];
