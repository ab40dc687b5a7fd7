import type { Rule, RuleSet } from '../../rules-types.ts';

/** A rule for each kind of alarm, in which `<noun>` is the name of that kind. */
function forEachKind(rule: Rule): Rule[] {
  return Object.entries({ timer: '<timer>', alarm: '<alarm>', reminder: 'reminder' }).map(([kind, noun]) => ({
    ...rule,
    args: { kind, ...rule.args },
    parts: { noun },
  }));
}

export const schedule: RuleSet = {
  service: 'schedule',
  parts: {
    set_verb: 'set|start|create|make|add|put|put on|set up|give me|get me|get|have|do|schedule|i need|i want',
    set: '[<set_verb> [me]] [a[n]|the|my|another|a new]',
    called: '(for|called|named|label[l]ed|to) [the|my] {label}',
    timer: 'timer|countdown',
    alarm: 'alarm [clock]',
    wake_me: 'wake (me|us) [up]|get me up|(get|wake) up|be (up|woken [up])',
    remind_me: "remind (me|us)|<set> reminder|don't let me forget",
    about: 'to|about|that|of|for',
    around: '<when>',
    waking: '<when>',
    which: '<when>',
    no_digits: /[^\d]+?/,
    when_opening: 'at|on|by|every|each|daily|tomorrow|today|tonight|this|next|in the|the day|<letters>day[s]',
    cancel: "cancel|delete|remove|clear|kill|scrap|forget|get rid of|disable|i don't need",
    silence: 'stop|dismiss|silence|turn off|shut off|switch off|end',
    before_noun: [
      "(the|my|that|this) [{duration}|{which}['s]|{label:<one_or_two_words>}]",
      "{which:<near_day>}'s",
      '!(the |my |all ){label:<word>}',
    ],
    after_noun: ['[set] {which}', '(for|about|to|called) [the|my] {label}'],
    /** "my ten minute timer", "the alarm for seven". */
    the_one: '[<before_noun>] <noun> [<after_noun>]',
    running: '[set|running|on|going] [for <letters>|today|tomorrow]',
    how_long: "(how (long|much time|much longer|many minutes)|what's|time)[ is| are|'s]",
  },
  rules: [
    {
      tool: 'extend_timer',
      says: [
        'add {duration} (to|on) [the|my] [{label:<word>}]~ <timer>',
        'extend [the|my] [{label:<word>}]~ <timer> by {duration}',
      ],
    },
    {
      tool: 'set_timer',
      says: [
        '<set> (<timer> [on])[,] [for|of|to] {duration} [<called>]',
        '<set> {duration} [!(to |on ){label:<one_or_two_words>}] <timer> [on] [<called>]',
        '<set> !(the |my |a |set |start ){label:<word>} <timer> [for] {duration}',
        '<set> <timer> (for|called|named) [the|my] !(<number_word><edge>){label:<no_digits>}[,] [for] {duration}',
        '(count[ ]down|time) [me] [for|from] {duration} [<called>]',
        '(<wake_me>|<set> <alarm>|(tell|alert|remind|ping) me|let me know) (in|for|after) {duration} [from now]',
        '(tell me|let me know) when {duration} (is|are|have|has) (up|passed)',
        '[put] {duration} on the (clock|timer)',
      ],
    },
    {
      tool: 'set_reminder',
      says: [
        '<remind_me> (in|for|after) {duration} [from now] <about> {label}',
        '<remind_me> <about> {label~} (in|after) {duration}',
        '(in|after) {duration}[,] <remind_me> <about> {label}',
        '<remind_me> {around} <about> {label~} [{around:at <when>}]',
        '<remind_me> <about> {label~} &(<when_opening><edge>){around}',
        '{around}[,] <remind_me> <about> {label~} [{around:at <when>}]',
      ],
    },
    {
      tool: 'set_alarm',
      says: [
        '[{waking}[,]] (<wake_me>|<set> wake[ |-]up (<alarm>|call)) {waking}',
        '[{when}[,]] <set> [{when}] [repeating|recurring] <alarm>[,] {when} [<called>]',
        ['{when}[,] <set> <alarm> [<called>]', '<set> {when} <alarm> [<called>]'],
        '(remind|tell|alert) me {when:at <when>}',
      ],
    },
    { tool: 'set_alarm', says: ['(set|create|add) (an|the|my) <alarm>', '<wake_me>'], chatty: true },
    { tool: 'set_timer', says: ['(set|start|create) (a|the|my) <timer>'], chatty: true },
    { tool: 'snooze', says: ['[hit] snooze [it|that|[the|my] (<alarm>|<timer>)] [[for|by] {duration}]'] },
    {
      tool: 'snooze',
      says: ['[give me|sleep [for]] &(<anything><edge>(more|another)<edge>){duration} [more] [of sleep]'],
      guess: true,
    },
    ...forEachKind({
      tool: 'cancel_alarm',
      args: { all: true },
      says: ['(<cancel>|<silence>) (all [of] [my|the]|my|the) <noun>s'],
    }),
    ...forEachKind({ tool: 'cancel_alarm', says: ['(<cancel>|<silence>) <the_one>', '(turn|switch) <the_one> off'] }),
    ...forEachKind({
      tool: 'list_alarms',
      says: [
        '(<list>|check|read|read out) [all] [my|the|me my] <noun>s',
        '(what|which|how many) <noun>s [do i have|are there|have i [got]|are|did i] <running>',
        '(do i have|have i got|are there|is there|did i set|have i set) [any|a[n]] <noun>[s] <running>',
        '(what time|when) (is|does|will|did i set) <the_one> [set] [for|go off|going off|ring|end|done]',
        "(when's|what's|what is|check|check on|how's|is) <the_one> [set|on|at|doing] [for]",
        '<how_long> [there] [left|remaining|to go] (on|for|until|till|before) <the_one> [goes off]',
      ],
    }),
    {
      tool: 'list_alarms',
      args: { kind: 'timer' },
      says: [
        "how (long|much time|many minutes)[ is| are|'s| do i have] (left|remaining)",
        'how much longer|time (left|remaining)|timer status',
      ],
    },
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
        '<silence> [the|my|that|this] (<alarm>|timer|ringing|beeping)',
        '[(turn|shut|switch) [the|my|that]] <alarm> off',
        "dismiss|i'm (up|awake)",
      ],
      guess: true,
    },
  ],
};
