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
    from: '<when>',
    length: '<duration>',
    less: '<duration>',
    move: 'change|move|reset|reschedule|switch',
    before_to: /.+?/,
    other_verb:
      '<start>(<cancel>|<silence>|pause|un[-]pause|resume|continue|hold|freeze|restart|extend|check|no)<edge>',
    which_timer: [
      '[the|my|that|this] [{length}|!(the |my |all ){label:<one_or_two_words>}]~ <timer>',
      '[the|my|that|this] <timer> (for|of|called|named) ({length}|[the|my] {label~})',
    ],
    with_music: '(with|to|by playing) [some|my] (music|a song)',
    with_title: '(with|by playing|to the sound of) [some|my] !(music|a song){music~}',
    no_digits: /[^\d]+?/,
    when_opening: 'at|on|by|every|each|daily|tomorrow|today|tonight|this|next|in the|the day|<letters>day[s]',
    cancel: "cancel|delete|remove|clear|kill|scrap|forget|get rid of|disable|i don't need",
    silence: 'stop|dismiss|silence|turn off|shut off|switch off|end',
    before_noun: [
      "(the|my|that|this) [{duration}|{which}['s]|{label:<one_or_two_words>}]",
      "{which:<near_day>}'s",
      '{duration}|{which}',
      '!(the |my |all ){label:<word>}',
    ],
    after_noun: ['[set] (for|of) {duration}', '[set] {which}', '(for|about|to|called) [the|my] {label}'],
    /** "my ten minute timer", "the alarm for seven". */
    the_one: '[<before_noun>] <noun> [<after_noun>]',
    running: '[set|running|on|going] [{day}|for <letters>]',
    how_long: "(how (long|much time|much longer|many minutes)|what's|time)[ is| are|'s]",
  },
  rules: [
    {
      tool: 'extend_timer',
      says: [
        '(add [another]|put another) {duration} (to|on|onto) <which_timer>',
        '(extend|increase|lengthen) <which_timer> (by|for|with) {duration}',
        'give <which_timer> {duration}',
      ],
    },
    { tool: 'extend_timer', says: ['add {duration} [more]'], chatty: true },
    {
      tool: 'extend_timer',
      says: [
        '(remove|take|subtract|cut|knock) [off|away] {less} (from|off [of]) <which_timer>',
        '(reduce|decrease|shorten|cut|lower) <which_timer> by {less}',
      ],
    },
    { tool: 'extend_timer', says: ['(remove|subtract|take off|take away) {less}', 'take {less} off'], chatty: true },
    { tool: 'pause_timer', says: ['(pause|hold|freeze|suspend) <which_timer>', 'put <which_timer> on (hold|pause)'] },
    { tool: 'pause_timer', args: { all: true }, says: ['pause [all [of]|both] [the|my] <timer>s'] },
    {
      tool: 'resume_timer',
      says: ['(resume|un[-]pause|continue|unfreeze) <which_timer>', 'start <which_timer> again'],
    },
    { tool: 'resume_timer', args: { all: true }, says: ['(resume|un[-]pause) [all [of]|both] [the|my] <timer>s'] },
    ...['alarm', 'reminder'].map((kind) => ({
      tool: 'change_alarm',
      args: { kind },
      parts: { noun: kind },
      says: [
        '<move> [the|my] [{from}|{label:<word>}]~ <noun> to {which}',
        '<move> [the|my] <noun> (from|for|at) {from:<before_to>} to {which}',
        '<move> [the|my] <noun>',
      ],
    })),
    {
      tool: 'set_timer',
      unless: '<other_verb>|sleep timer',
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
      unless: '<measure>',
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
      unless: '<other_verb>',
      says: [
        '[{waking}[,]] (<wake_me>|<set> wake[ |-]up (<alarm>|call)) {waking}',
        '[{when}[,]] <set> [{when}] [repeating|recurring] <alarm>[,] {when} [<called>]',
        ['{when}[,] <set> <alarm> [<called>]', '<set> {when} <alarm> [<called>]'],
        '(remind|tell|alert) me {when:at <when>}',
      ],
    },
    {
      tool: 'set_alarm',
      args: { with_music: true },
      unless: '<other_verb>',
      says: [
        '(<wake_me>|<set> <alarm>) {waking} (<with_music>|<with_title>)',
        '(<wake_me>|<set> <alarm>) (<with_music>|<with_title>) &(<when_opening><edge>|for ){waking}',
        '<set> music <alarm> {waking}',
      ],
    },
    { tool: 'set_reminder', says: ['(set|create|add) a reminder'], chatty: true },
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
        '(<list>|check|read|read out) [all] [my|the|me my] <noun>s <running>',
        '(are|is) [there] (any|a[n]|my|the) <noun>[s] <running>',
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
