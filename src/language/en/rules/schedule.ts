import type { Rule } from '../../rules-types.ts';
import { NUMBER_WORD } from './numbers.ts';
import { DURATION, WHEN } from './time.ts';
import { LIST } from './words.ts';

const FOR = `(?<duration>${DURATION})`;
const SET =
  '(?:(?:set|start|create|make|add|put|put on|set up|give me|get me|get|have|do|schedule|i need|i want)(?: me)? )?(?:an? |the |my |another |a new )?';
const LABEL = '(?: (?:for|called|named|labell?ed|to) (?:the |my )?(?<label>.+))?';
const TIMER = '(?:timer|countdown)';
const ALARM = '(?:alarm(?: clock)?)';
const WAKE = '(?:wake (?:me|us)(?: up)?|get me up|(?:get|wake) up|be (?:up|woken(?: up)?))';
const REMIND = `(?:remind (?:me|us)|${SET}reminder|don't let me forget)`;
const ABOUT = '(?:to|about|that|of|for)';
const TODOS = '(?:my |the |our )?(?:(?:to[ -]?do|task|shopping) list|to[ -]?dos|to[ -]?do|tasks|list)';
const DROP = "(?:cancel|delete|remove|clear|kill|scrap|forget|get rid of|disable|i don't need)";
const SILENCE = '(?:stop|dismiss|silence|turn off|shut off|switch off|end)';

/** For each kind, and for which of that kind. */
function aboutEach(tool: string, says: (one: string, many: string) => string[], more: Partial<Rule> = {}): Rule[] {
  return Object.entries({ timer: TIMER, alarm: ALARM, reminder: 'reminder' }).map(([kind, noun]) => {
    const which = `(?:(?<duration>${DURATION})|(?<which>${WHEN})(?:'s)?|(?<label>[^ ]+(?: [^ ]+)?))`;
    const after = `(?: (?:set )?(?<which>${WHEN})| (?:for|about|to|called) (?:the |my )?(?<label>.+))?`;
    const one = `(?:(?:the|my|that|this) (?:${which} )?|(?<which>to(?:day|morrow|night))'s |(?!the |my |all )(?<label>[^ ]+) )?${noun}${after}`;
    return { tool, ...more, args: { kind, ...more.args }, says: says(one, `${noun}s`) };
  });
}

export const schedule: Rule[] = [
  {
    tool: 'extend_timer',
    says: [
      `add ${FOR} (?:to|on) (?:the |my )?(?:(?<label>[^ ]+) )??${TIMER}`,
      `extend (?:the |my )?(?:(?<label>[^ ]+) )??${TIMER} by ${FOR}`,
    ],
  },
  {
    tool: 'set_timer',
    says: [
      `${SET}${TIMER}(?: on)?,?(?: for| of| to)? ${FOR}${LABEL}`,
      `${SET}${FOR}(?: (?<label>(?!(?:to|on) )[^ ]+(?: [^ ]+)?))? ${TIMER}(?: on)?${LABEL}`,
      `${SET}(?<label>(?!(?:the|my|a|set|start) )[^ ]+) ${TIMER}(?: for)? ${FOR}`,
      `${SET}${TIMER} (?:for|called|named) (?:the |my )?(?!${NUMBER_WORD}\\b)(?<label>[^\\d]+?),?(?: for)? ${FOR}`,
      `(?:count ?down|time)(?: me)?(?: for| from)? ${FOR}${LABEL}`,
      `(?:${WAKE}|${SET}${ALARM}|tell me|let me know|alert me|remind me|ping me) (?:in|for|after) ${FOR}(?: from now)?`,
      `(?:tell me|let me know) when ${FOR} (?:is|are|have|has) (?:up|passed)`,
      `(?:put )?${FOR} on the (?:clock|timer)`,
    ],
  },
  {
    tool: 'set_reminder',
    says: [
      `${REMIND} (?:in|for|after) ${FOR}(?: from now)? ${ABOUT} (?<label>.+)`,
      `${REMIND} ${ABOUT} (?<label>.+?) (?:in|after) ${FOR}`,
      `(?:in|after) ${FOR},? ${REMIND} ${ABOUT} (?<label>.+)`,
      `${REMIND} (?<around>${WHEN}) ${ABOUT} (?<label>.+?)(?: (?<around>at ${WHEN}))?`,
      `${REMIND} ${ABOUT} (?<label>.+?) (?=(?:at|on|by|every|each|daily|tomorrow|today|tonight|this|next|in the|the day|\\w+days?)\\b)(?<around>${WHEN})`,
      `(?<around>${WHEN}),? ${REMIND} ${ABOUT} (?<label>.+?)(?: (?<around>at ${WHEN}))?`,
    ],
  },
  {
    tool: 'set_alarm',
    says: [
      `(?:(?<waking>${WHEN}),? )?(?:${WAKE}|${SET}wake[ -]?up (?:${ALARM}|call)) (?<waking>${WHEN})`,
      `(?:(?<when>${WHEN}),? )?${SET}(?:(?<when>${WHEN}) )?(?:(?:repeating|recurring) )?${ALARM},? (?<when>${WHEN})${LABEL}`,
      `(?:(?<when>${WHEN}),? ${SET}|${SET}(?<when>${WHEN}) )${ALARM}${LABEL}`,
      `(?:remind me|tell me|alert me) (?<when>at ${WHEN})`,
    ],
  },
  { tool: 'set_alarm', says: [`(?:set|create|add) (?:an|the|my) ${ALARM}|${WAKE}`], chatty: true },
  { tool: 'set_timer', says: [`(?:set|start|create) (?:a|the|my) ${TIMER}`], chatty: true },
  {
    tool: 'snooze',
    says: [`(?:hit )?snooze(?: it| that| (?:the |my )?(?:${ALARM}|${TIMER}))?(?: (?:for |by )?${FOR})?`],
  },
  {
    tool: 'snooze',
    says: [`(?:give me |sleep (?:for )?)?(?=.*\\b(?:more|another)\\b)${FOR}(?: more)?(?: of sleep)?`],
    guess: true,
  },
  ...aboutEach('cancel_alarm', (_one, many) => [`(?:${DROP}|${SILENCE}) (?:all(?: of)?(?: my| the)?|my|the) ${many}`], {
    args: { all: true },
  }),
  ...aboutEach('cancel_alarm', (one) => [`(?:${DROP}|${SILENCE}) ${one}`, `(?:turn|switch) ${one} off`]),
  ...aboutEach('list_alarms', (one, many) => [
    `(?:${LIST}|check|read|read out)(?: all)?(?: my| the| me my)? ${many}`,
    `(?:what|which|how many) ${many}(?: do i have| are there| have i(?: got)?| are| did i)?(?: set| running| on| going)?(?: for \\w+| today| tomorrow)?`,
    `(?:do i have|have i got|are there|is there|did i set|have i set)(?: any| an?)? ${many}?(?: set| running| on| going)?(?: for \\w+| today| tomorrow)?`,
    `(?:what time|when) (?:is|does|will|did i set) ${one}(?: set)?(?: for| go off| going off| ring| end| done)?`,
    `(?:when's|what's|what is|check|check on|how's|is) ${one}(?: set| on| at| doing)?(?: for)?`,
    `(?:how (?:long|much (?:time|longer)|many minutes)|what's|time)(?: is| are|'s)?(?: there)?(?: left| remaining| to go)? (?:on|for|until|till|before) ${one}(?: goes off)?`,
  ]),
  {
    tool: 'list_alarms',
    args: { kind: 'timer' },
    says: [
      "how (?:long|much time|many minutes)(?: is| are|'s| do i have)? (?:left|remaining)|how much longer|time (?:left|remaining)|timer status",
    ],
  },
  {
    tool: 'get_time',
    says: [
      "what time is it|(?:what's|whats|what is|tell me|do you have|have you got|do you know) the (?:current )?time|(?:tell me|do you know) what time it is|(?:the |current )?time",
      "(?:what's|whats|what is|tell me) (?:the|today's) date(?: today)?|what (?:day|date)(?: of the week)? is (?:it(?: today)?|today)|what's today|today's date",
    ],
  },
  {
    tool: 'list_todos',
    says: [
      `(?:${LIST}|check|what's on|whats on|what is on|what's left on|what do i have on|(?:is there )?anything on) ${TODOS}(?: today)?`,
      'what(?: tasks| to[ -]?dos| else)? do i (?:have|need)(?: left| to do| left to do)(?: today)?|what (?:tasks|to[ -]?dos) do i have',
    ],
  },
  { tool: 'clear_todos', says: [`(?:clear|empty|delete) ${TODOS}`] },
  {
    tool: 'complete_todo',
    says: [
      `(?:remove|delete|take|cross|check|tick|scratch|strike)(?: off)? (?<text>.+?) (?:from|off|off of|on) ${TODOS}`,
      `mark (?<text>.+?)(?: as)? (?:done|complete|completed|finished)(?: on ${TODOS})?`,
      '(?:cross|check|tick) (?:off (?<text>.+)|(?<text>.+) off)',
    ],
  },
  {
    tool: 'complete_todo',
    says: [
      "(?:i'm |i am )?done with (?<text>.+)",
      '(?<text>.+) is (?:done|finished)',
      '(?:complete|finish) (?<text>.+)',
    ],
    guess: true,
  },
  {
    tool: 'add_todo',
    says: [
      `(?:add|put|write|stick) (?<text>.+) (?:to|on|onto|in) ${TODOS}`,
      `(?:add(?: an?)?|new|create an?) (?:to[ -]?do|task)(?: item)?[:,]?(?: to)? (?<text>.+)`,
      `add to ${TODOS}[:,]? (?<text>.+)`,
    ],
  },
  // With no time that the rules can read, it is at least written down.
  { tool: 'add_todo', args: { not_a_reminder: true }, says: ['remind me to (?<text>.+)'] },
];

/** While an alarm rings, turning it off means silence, and must not delete tomorrow's. */
export const dismissal: Rule[] = [
  {
    tool: 'stop_playback',
    args: { only_if_ringing: true },
    says: [
      `${SILENCE} (?:the |my |that |this )?(?:${ALARM}|timer|ringing|beeping)`,
      `(?:(?:turn|shut|switch) (?:the |my |that )?)?${ALARM} off|dismiss|i'm (?:up|awake)`,
    ],
    guess: true,
  },
];
