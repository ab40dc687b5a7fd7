import type { Rule, RuleSet } from '../../rules-types.ts';

/** A rule for each kind of alarm, in which `<noun>` is the name of that kind. */
function forEachKind(rule: Rule): Rule[] {
  return Object.entries({ timer: '<timer>', alarm: '<alarm>', reminder: '提醒[事项]' }).map(([kind, noun]) => ({
    ...rule,
    args: { kind, ...rule.args },
    parts: { noun },
  }));
}

export const schedule: RuleSet = {
  service: 'schedule',
  parts: {
    later: '[再]过{duration}|{duration}[以|之]后',
    set: '(设置|设定|设|定|订|上|来|开始|开|调|加|添加|创建|新建|启动)[[一]个|一下]',
    timer: '倒计时|计时器|定时器|计时|定时',
    alarm: '闹钟|闹铃',
    wake_me: '(叫|喊)[醒]我[们][起床|起来|一下|一声]|把我叫醒|起床',
    remind_me: '[记得|别忘了]提醒[一下]我[们][一下]',
    call_me: '叫我!(起床|起来|一下|一声)',
    around: '<when>',
    waking: '<when>',
    cancel: '取消|删除|删掉|删|去掉|清除|清空|撤销|关掉|关闭|关|停止|停掉|结束',
    show: '(查看|查|看看|看|列出|显示|念|读|说说|告诉我)[一下]',
    undoing: '取消|删除|删掉|暂停|停止|停掉|关掉|关闭|结束|继续|恢复|不要|撤销|清除|去掉|减少|缩短|延长|增加',
    other_verb: ['<undoing><anything>(<timer>|<alarm>)', '(<timer>|<alarm>)<anything><undoing>[掉|了|一下]<end>'],
    length: '<duration>',
    less: '<duration>',
    which_timer: '[我的|<that>][({length}|{label:<label_before_noun>})[的]]~<timer>',
    longer: '[再](加[上]|增加|延长|多加)',
    shorter: '[再](减[少|去|掉]|缩短|少)',
    how_long: '多久|多长时间|多少时间|几分钟',
    // No space marks where a label ends, so each place limits its length and its characters.
    label_after_timer: /[^\d]{2,10}/,
    label_before_timer: /[^的]{1,8}?/,
    label_before_verb: /[^,我不别]{2,6}?/,
    label_before_alarm: /[^的]{2,8}?/,
    label_after_time: /[^点时:半分\d].+/,
    label_before_noun: /[^的]{1,10}?/,
    after_clock: /(?<=[点时:].*)/,
    which_one: '{duration}|{which:<when>}|!(<all>){label:<label_before_noun>}',
    /** 我的闹钟, 十分钟的那个计时器. */
    the_one: '[我[的]|刚才[的]][<that>][<which_one>[的][<that>]]~<noun>',
    when_due: [
      '还(有|剩|要|差)[下](<how_long>|多少)[到|响|结束]',
      '[是][(定|设)(的[是]|在|了)]几点[响|的]',
      '什么时候响|有哪些',
    ],
  },
  rules: [
    { tool: 'extend_timer', says: ['[给|把]<which_timer><longer>{duration}', '(增加|延长)<which_timer>{duration}'] },
    { tool: 'extend_timer', says: ['[给|把]<which_timer><shorter>{less}', '(减少|缩短)<which_timer>{less}'] },
    { tool: 'extend_timer', says: ['<longer>{duration}', '<shorter>{less}'], chatty: true },
    { tool: 'pause_timer', args: { all: true }, says: ['暂停<all>[的]<timer>'] },
    { tool: 'pause_timer', says: ['暂停!(<all>)<which_timer>[{length}]', '[把]<which_timer>(暂停|停一下)'] },
    { tool: 'resume_timer', args: { all: true }, says: ['(继续|恢复)<all>[的]<timer>'] },
    { tool: 'resume_timer', says: ['(继续|恢复|接着)!(<all>)<which_timer>', '[让]<which_timer>(继续|恢复)'] },
    ...Object.entries({ alarm: '<alarm>', reminder: '提醒' }).map(([kind, noun]) => ({
      tool: 'change_alarm',
      args: { kind },
      parts: { noun },
      says: [
        '[把][我的][{from:<when>}[的]]<noun>[从{from:<when>}](改|换|挪|推迟|提前)(到|成|为){which:<when>}',
        '(修改|改)[一下]<noun>',
      ],
    })),
    {
      tool: 'set_timer',
      unless: '<other_verb>|睡眠定时|定时(关|停)',
      says: [
        '[<set>]<timer>[,]{duration}[[,]!(<anything>(什么|(吗|了)<end>)){label:<label_after_timer>}]',
        '[<set>]{duration}[[以|之]后][的][{label:<label_before_timer>}[的]]~(<timer>|<alarm>)',
        '(设|定|计)[[一]个|[一]下][时][,]{duration}',
        '{label:<label_before_verb>}[,][<set>]<timer>{duration}',
        '<later>[,](<wake_me>|<remind_me>|响[铃])',
      ],
    },
    {
      tool: 'set_reminder',
      says: [
        '<later>[,]<remind_me>[,]{label}',
        '<remind_me><later>[,]{label}',
        '!(<anything>除了)[在]{around}[的时候][,](<remind_me>|<call_me>)[,][{around}]{label}',
        '<remind_me>[,][在]{around}[的时候][,]{label:<label_after_time>}',
        '[<set>]{around}(的提醒[,]{label}|[的]{label~}[的]提醒)',
        '[<set>]提醒[,]{around}[,]{label:<label_after_time>}',
      ],
    },
    {
      tool: 'set_alarm',
      unless: '<other_verb>|(音乐|歌)<anything>(叫|喊)|音乐闹',
      says: [
        '[[<set>]<alarm>[,]]{waking}[的时候][,][记得|准时|要]<wake_me>',
        ['[<set>]{waking}[的](起床|叫我起床)[的]<alarm>', '叫我{waking}起床'],
        '[{when}[,][帮我|给我]][<set>][{when}[[的]{label:<label_before_alarm>}]~[的]]<alarm><after_clock>',
        '[把|<set>]<alarm>[,][(设|定|调)[置](在|到|为|成)]{when}[的]',
        ['{when}<remind_me>', '{when}[的]<alarm>[,](设置|设定|设|定|订|上)[[一]个|[一]下|上|好]'],
      ],
    },
    {
      tool: 'set_alarm',
      args: { with_music: true },
      unless: '<other_verb>',
      says: ['{waking}(用|放|播放)(<music>|{music~}[的<music>])<wake_me>', '[<set>]{waking}[的]音乐<alarm>'],
    },
    { tool: 'set_reminder', says: ['(设置|设|定|添加)[一][个]提醒'], chatty: true },
    { tool: 'set_alarm', says: ['(设置|设|定)[一][个]<alarm>'], chatty: true },
    { tool: 'set_timer', says: ['(设置|设|定|开始)[一][个]<timer>'], chatty: true },
    {
      tool: 'snooze',
      says: [
        '[[让]我]再[让我](睡|眯|躺)([个]{duration}|[一]会[儿]|一下)',
        '[[把]<alarm>](贪睡|稍后提醒|推迟|延迟|延后)[<alarm>][{duration}]',
        '[<alarm>](<later>|(等|过|待)[一]会[儿]|稍后)再(叫我|响|提醒[我])',
      ],
    },
    ...forEachKind({
      tool: 'cancel_alarm',
      args: { all: true },
      says: [
        '<cancel>[我]<all>[的]<noun>',
        '[把][我][<all>][的]<noun>(全[部][都]|都)<cancel>[掉][了]',
        '[把]<all>[的]<noun><cancel>[掉][了]',
      ],
    }),
    ...forEachKind({
      tool: 'cancel_alarm',
      says: [
        '<cancel>[掉]<the_one>[{duration}]',
        '把<the_one>[给]<cancel>[掉][了]',
        '!(<anything>(不|别|没))<the_one>(取消|删除|删掉|关掉|删了)[掉]',
        '<the_one>不(要|用)了',
      ],
    }),
    { tool: 'cancel_alarm', args: { kind: 'timer' }, says: ['(别|不用|不要)<timer>了'] },
    ...forEachKind({
      tool: 'list_alarms',
      says: [
        '[<show>][我][现在|{day}][都](有|设了|定了|设置了)(哪些|什么|几个|几点的)<noun>',
        '<show>[我的|所有[的]]<noun>[列表]',
        '我的<noun>|<noun>列表',
        '[我][<when>](有没有[设|定]<noun>|(有|设|定)[了]<noun>[了]吗)',
        '<the_one><when_due>',
      ],
    }),
    { tool: 'list_alarms', args: { kind: 'timer' }, says: ['还(有|剩)[下]<how_long>'] },
  ],
};

/** While an alarm rings, turning it off means silence, and must not delete tomorrow's. */
export const dismissal: RuleSet = {
  service: 'player',
  parts: schedule.parts,
  rules: [
    {
      tool: 'stop_playback',
      args: { only_if_ringing: true },
      says: [
        '(关掉|关闭|关|停止|停掉)(<alarm>|<timer>|响铃|铃声)',
        '[把](<alarm>|铃声)(关[掉]|停止|停[掉]|停下[来])[了]',
        '[<alarm>](别|不要)[再](响|吵|叫)了',
        '我(醒|起来|起床|知道)了',
      ],
      guess: true,
    },
  ],
};
