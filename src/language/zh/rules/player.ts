import type { Rule } from '../../rules-types.ts';
import { MUSIC, NUMBER, PLAY, RADIO, THIS } from './words.ts';

const SOUND = `(?:${THIS}|${MUSIC}|${RADIO}|播放)`;
const IT = `(?:播放)?${SOUND}?`;
const VOLUME = '(?:音量|声音|音乐声?)';
const A_BIT = '(?:一?点点?儿?|一?些)';
const ONE = `一?[首曲个]${MUSIC}?`;

function volumeRule(way: 'up' | 'down', verbs: string, tooMuch: string): Rule {
  const [size, opposite] = way === 'up' ? ['大高响', '小低轻'] : ['小低轻', '大高响'];
  const by = `(?:${A_BIT}|(?:百分之)?(?<${way}>${NUMBER})[%格个点]?)?`;
  const change = `(?:[调开放关变弄整]?[${size}]声?|${verbs})`;
  const more = '(?:再|稍微|稍稍)*';
  return {
    tool: 'set_volume',
    args: { delta: way === 'up' ? 10 : -10 },
    says: [
      `把?${VOLUME}${more}${change}${by}`,
      `${more}${change}${A_BIT}?${VOLUME}${by}`,
      `${more}(?:[调开放关]?[${size}](?:声${A_BIT}?|${A_BIT}声?音?)|调[${size}])`,
      `${VOLUME}(?:太|有点儿?)[${opposite}]了?|${VOLUME}?(?:${tooMuch})`,
    ],
  };
}

function volumeTo(level: string): string[] {
  return [
    `把?${VOLUME}(?:[调开设改降升加减放][整置节定大小高低]?)?[到为成至在]?${level}`,
    `(?:设置|设定|调整|调节|调)${VOLUME}[到为成至]?${level}`,
  ];
}

export const player: Rule[] = [
  {
    tool: 'stop_playback',
    says: [
      `(?:停止|停下来?|停掉|停|结束|退出(?=.))${IT}|停+`,
      `(?:关掉|关闭|关上|关)了?${SOUND}|关掉|关了`,
      `把?${SOUND}(?:关掉?|关闭|关上|停掉?|停止|停下来?)了?`,
      `${SOUND}?(?:别|不要|不|不用|不想)再?(?:放|播|播放|唱|听|说)${MUSIC}?了`,
      '安静(?:点|一点|会儿?)?|闭嘴|取消|别吵了?',
    ],
  },
  {
    tool: 'pause_playback',
    says: [`暂停(?:一?会儿?|下)?${IT}`, `把?${SOUND}(?:暂停(?:一?会儿?)?|停一下)`, '[停等]一(?:下|会儿?)|等等'],
  },
  {
    tool: 'resume_playback',
    says: [
      `${SOUND}?(?:(?:接着)?刚才的)?(?:继续|接着)(?:播放|[放播听唱])(?:刚才的)?${MUSIC}?了?|(?:继续|恢复)(?:刚才的)?${SOUND}|${SOUND}继续`,
      `恢复播放${MUSIC}?|取消暂停`,
    ],
  },
  { tool: 'resume_playback', says: ['继续|接着'], chatty: true },
  { tool: 'resume_playback', says: ['(?:开始)?播放'], guess: true },
  {
    tool: 'next_track',
    says: [
      `(?:${PLAY}|切换?到?|换[到成]?|跳到|来)?下${ONE}`,
      `(?:${THIS})?(?:[换切]${ONE}|[换切]一?[首个]?别的${MUSIC}?|[切换]歌|跳过|切掉|换掉)|(?:跳过|切掉|换掉)${THIS}|把${THIS}(?:跳过|切掉|换掉|切了|换了)`,
    ],
  },
  {
    tool: 'previous_track',
    says: [
      `(?:[再重]?${PLAY}(?:一遍)?|[切换退倒跳放]换?回?到?|回到?|返回到?)?(?:[上前]${ONE}|(?:刚[才刚]|前面|之前)的?那一?首${MUSIC}?)`,
    ],
  },
  volumeRule('up', '增[大加]|提高|升高|加大?|往上调', '太小声了?|听不[清见到]楚?'),
  volumeRule('down', '减[小少]?|降低?|往下调', '太(?:大声|吵|响)了?'),
  {
    tool: 'set_volume',
    args: { level: 0 },
    says: [`(?:把?${VOLUME})?(?:开启|打开|设[置为]|调[成到])?静音(?:模式)?|把?声音关[掉了]|关[掉闭]声音`],
  },
  {
    tool: 'unmute',
    says: [
      '(?:取消|解除|关闭|关掉|退出)静音(?:模式)?|把?静音(?:关掉?|取消|解除)了?|(?:别|不要)静音了|(?:恢复|打开)(?:声音|音量)|把?声音(?:打开|恢复|开回来)',
    ],
  },
  {
    tool: 'set_volume',
    args: { level: 100 },
    says: [...volumeTo('(?:最[大高]声?|满)'), '(?:[调开]到)?最大(?:音量|声)'],
  },
  { tool: 'set_volume', args: { level: 50 }, says: volumeTo('一半') },
  { tool: 'set_volume', args: { level: 10 }, says: volumeTo('最[小低]') },
  { tool: 'set_volume', says: volumeTo(`(?:百分之)?(?<level>${NUMBER})%?`) },
  {
    tool: 'get_volume',
    says: [
      `(?:告诉我|[查看]看?)?(?:当前|目前)?的?(?:音量|声音)(?:(?:是|有|开到|开的?|调到)?了?(?:多[少大]|几|百分之几|百分之多少)[格级]?了?)?`,
    ],
  },
  {
    tool: 'now_playing',
    says: [
      `(?:告诉我)?(?:当前|正在|在)?在?(?:播放|放|播|唱|听)着?的?(?:${THIS}|${MUSIC})?(?:[是叫]?(?:什么|啥|哪一?首)(?:${MUSIC}|名字?)?|是?谁(?:唱的|的${MUSIC}))`,
      `(?:这|${THIS})?的?(?:歌?名字?)?[是叫](?:什么|啥|哪一?首)(?:${MUSIC}|名字?)|(?:${THIS}的?(?:名字)?|歌名)[是叫](?:什么|啥)`,
      `${THIS}的(?:名字|歌名)`,
      `(?:这|${THIS})?(?:是?谁(?:唱的|在唱|的${MUSIC})|的?歌手是谁)`,
    ],
  },
];
