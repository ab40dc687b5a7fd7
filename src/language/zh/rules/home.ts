import { HOME } from '../../learned-types.ts';
import type { Rule, RuleSet } from '../../rules-types.ts';

/** In a `<target>`, each rule may say what `<kind>` is. */
function control(action: string, says: Rule['says'], kind: string = '<any_kind>'): Rule {
  return { tool: 'control', args: { action }, says, parts: { kind }, unless: '不|别|没!(关|开)|怎么|为什么' };
}

export const home: RuleSet = {
  service: HOME,
  parts: {
    lights: '灯[光]',
    heat: '空调|暖气|温控器|温度',
    blinds: '窗帘|卷帘|车库门|窗户',
    any_kind: '<lights>|空调|暖气|[电]风扇|电扇|插座|加湿器|净化器|热水器|扫地机[器人]',
    before_kind: /[^,把]{0,8}?/,
    target: '{thing:<before_kind><kind>}',
    set: '(调|设|开|改|换|变)[置|节|整](到|成|为)',
    colour: /.{1,3}[色光]/,
    level: '<number>',
  },
  rules: [
    control('on', ['(打开|开启|开开|开)[个|下]<target>', '[把]<target>[都](打开|开开|开启|开了|开)']),
    control('off', ['(关掉|关闭|关上|关了|关|熄)[个|下]<target>', '[把]<target>[都](关掉|关闭|关上|关)[了]']),
    control('brightness', ['[把]<target>[的][亮度]<set>[百分之]{level}[%]'], '<lights>'),
    control('colour', ['[把]<target><set>{colour}'], '<lights>'),
    control('dimmer', ['[把]<target>[调]暗[一][点|些]', '调暗<target>'], '<lights>'),
    control('brighter', ['[把]<target>[调]亮[一][点|些]', '调亮<target>'], '<lights>'),
    control('temperature', ['[把]<target>[的][温度]<set>{level}[度]'], '<heat>'),
    control('open', ['(打开|拉开|开)<target>', '[把]<target>(打开|拉开)'], '<blinds>'),
    control('close', ['(关上|关闭|拉上|关)<target>', '[把]<target>(关上|拉上|关了)'], '<blinds>'),
    control('scene', ['(启动|打开|开启|激活|执行){thing~}场景']),
    control('state', ['<target>[还](开着|关着|关了|开了)(吗|没[有])'], '<any_kind>|<blinds>'),
  ],
};
