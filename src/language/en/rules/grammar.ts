import type { Grammar } from '../../rules-types.ts';
import { announcements } from './announcements.ts';
import { calculator } from './calculator.ts';
import { calendar } from './calendar.ts';
import { DIALOGUE, ROOMS } from './dialogue.ts';
import { home } from './home.ts';
import { lists } from './lists.ts';
import { memory } from './memory.ts';
import { music } from './music.ts';
import { news } from './news.ts';
import { englishNumber } from './numbers.ts';
import { player } from './player.ts';
import { roles } from './roles.ts';
import { dismissal, schedule } from './schedule.ts';
import { englishSeconds, englishTime, TIME_PARTS } from './time.ts';
import { weather } from './weather.ts';
import { WORDS } from './words.ts';

export const en: Grammar = {
  language: 'en',
  script: /[a-z]/i,
  normalise: (text) =>
    text
      .replaceAll('’', "'")
      .replace(/(\d),(?=\d{3}\b)/g, '$1')
      .replace(/ \.(?=\d)/g, ' 0.')
      .replace(/(\d+?)(?: 1\/2| ?1⁄2)\b/g, '$1.5')
      .replace(/\b1[/⁄]2\b/g, 'half')
      .replace(/(?<![a-z])([ap])\.? ?m\b\.?/gi, '$1m'),
  soundAlikes: [],
  parts: {
    ...WORDS,
    ...TIME_PARTS,
    please: [
      'hey|hi|ok|okay|alright|oh|um|uh|linxbox|linx|please|just|now|go ahead and',
      'alexa|siri|kindly',
      '(can|could|would|will) you',
      '(can|could|may) (i|we)',
      "(i (want|need|would like)|i'd like) [you] to",
      "i wanna|let's|let me|actually|also|you can|(and|then|so)&( <text> )",
      'tell me&( (wh|how|if))',
      '(hang|hold) on&(<space_or_comma>(pause|stop))',
      "i'm (up|awake)&(<space_or_comma>(stop|turn))",
      "[it's|that's] too (loud|quiet)&(<space_or_comma><character>)",
      '(<i_like> this [song|one])&(<space_or_comma>(skip|next|play|add|save|change))',
    ],
    thanks: 'please|thanks|thank you|for me|right now|now|(will|would|could) you|if you can',
    space_or_comma: ' |, ',
    i_like: "i (don't like|hate|love|like)",
    yes: 'yes|yeah|yep|yup|sure|ok|okay|confirm|confirmed|correct|do it|go ahead|please do',
    no: "no|nope|nah|cancel|never[ ]mind|don't|do not|don't do it|forget it",
  },
  opening: '<please><edge>',
  aside: [
    "i'm (up|awake|done|busy|on a call|on the phone)",
    'i (have|need) to <text>',
    '<i_like> (it|this) [song|one]',
    "(hang|hold) on|wait|that's enough|never[ ]mind",
  ],
  filler: '!(<start>) please&( )',
  closing: '<edge><thanks>',
  number: englishNumber,
  seconds: englishSeconds,
  time: englishTime,
  rules: [
    player,
    dismissal,
    schedule,
    calendar,
    lists,
    weather,
    calculator,
    memory,
    roles,
    announcements,
    home,
    news,
    music,
  ],
  dialogue: DIALOGUE,
  rooms: ROOMS,
  smallWords: ['the', 'a', 'an', 'my', 'our'],
  commonWords: [
    'i me my you your we our can could would please want like need help the a an to of for in on at is are',
    'was be it that this and or with what do did does have has some any m s d t ll am',
    'from by will about where when who how which',
  ].join(' '),
  answers: {
    help: 'help|hello|hi|what can (you do|i say)',
    yes: '(<yes>[(,|.|!| )+])+[please|thanks|thank you]',
    no: '(<no>[(,| )+])+',
    neverMind: '[no[,]] (never[ ]mind|forget (it|that|about it)|nothing|no thanks|leave it|none|neither)',
    again: [
      'say (that|it) again|say again|repeat (that|yourself|what you [just] said)|what did you [just] say',
      "come again|pardon [me]|what was that|sorry[,] what|i didn't (hear|catch) (that|you)",
    ],
    undo: '[no[,]|oops[,]] (undo [that|it|the last <text>]|take that back|scratch that|cancel that|put it back)',
    all: '[<word>] (all|both|everything|every one|each) [of] [them|those|the <word>|<letters>s]',
  },
  sentences: {
    offer: (examples) => `I can ${new Intl.ListFormat('en').format(examples)}.`,
    confirm: (what) => `Shall I do this: ${what}? Say yes or no.`,
    didYouMean: (what) => `Shall I ${what}?`,
    askAgain: (question) => `Sorry, I did not catch that. ${question}`,
    notBound: (service) => `That needs the service ${service}. Bind it to this agent in the console.`,
    stepNotUnderstood: (request) => `I did not understand "${request}".`,
    stepNeedsYes: (request) => `I left out "${request}", as that needs a yes.`,
    needs: {
      nothing: 'OK.',
      model: 'That needs a chat model. An admin can set one in the console, under Settings.',
      messages:
        'I cannot call, or send or read messages. That needs a chat model, and a service for it from the store.',
      maps: "That needs a chat model, and a service for maps or travel from the console's store.",
      search: "I cannot look that up. It needs a chat model, and a search service from the console's store.",
      screen: 'I have no screen, so I cannot show that or open apps.',
      home: "That needs Home Assistant. Add it from the console's store, and bind it to this agent.",
    },
    undone: 'I have undone that.',
    nothingToUndo: 'There is nothing that I can undo.',
    nothingSaid: 'I have not said anything yet.',
    notUnderstood: 'I did not understand that. ',
    turnedOff: 'That is turned off for this agent.',
    noServices: 'This agent has no model and no built-in services, so I cannot act on that.',
    done: 'OK.',
    hidden: 'hidden',
    declined: 'OK, I will not.',
    unconfirmed: 'The speaker did not confirm that, so ask me what is set.',
    toolFailed: 'Sorry, that did not work.',
    modelFailed: 'Sorry, I cannot answer that right now.',
    capReached: "Sorry, this account has used up today's answers.",
    tooLong: 'Sorry, that took too many steps, so I stopped.',
  },
};
