import type { Rule } from '../../rules-types.ts';
import { A_BIT, SONG, THIS } from './words.ts';

const SOUND =
  '(?:it|that|this|playback|everything|(?:the |this |that |my |all (?:the )?)?(?:music|song|track|radio|audio|sound|podcast|speaker|playback))';
const IT = `(?: playing)?(?: ${SOUND})?`;
const VOLUME = '(?:the |your )?(?:volume(?: level)?|sound|music|speaker)';
const PERCENT = '(?: ?%| per ?cent)?';
const BRIEFLY = '(?: for (?:a|one|just a) (?:sec|second|moment|minute|bit|while)| a (?:sec|second|moment|minute))?';

function volumeRule(way: 'up' | 'down', verbs: string, adjectives: string, tooMuch: string): Rule {
  const by = `(?: (?:just )?${A_BIT}(?: more)?| (?:some )?more| slightly| (?:by )?(?<${way}>.+?)${PERCENT})?`;
  const turn = '(?:turn|put|crank|bump|bring|take|pump|dial|tone)';
  return {
    tool: 'set_volume',
    args: { delta: way === 'up' ? 10 : -10 },
    says: [
      `(?:${turn} )?(?:it|that|this|${VOLUME}) ${way}${by}`,
      `${turn} ${way}(?: ${VOLUME})?${by}`,
      `(?:${verbs})(?: ${VOLUME}| it)${by}`,
      `volume ${way === 'up' ? '\\+' : '-'} ?(?<${way}>\\d+)`,
      `(?:(?:make|play|turn) (?:it|this|${VOLUME}) |speak |talk |be |go |volume )?(?:(?:${A_BIT}|slightly|even) )?(?:${adjectives})(?: ${A_BIT})?`,
      `(?:it's |it is |that's |${VOLUME} is )?(?:way |much |${A_BIT} )?too (?:${tooMuch})`,
      way === 'up'
        ? "speak up|more volume|i can't hear (?:it|you|anything)"
        : 'less volume|not so loud|keep it down|quiet(?:en)? (?:it )?down',
    ],
  };
}

export const player: Rule[] = [
  {
    tool: 'stop_playback',
    says: [
      `(?:stop|end|kill|cut|quit(?= ))${IT}|stop,? stop|stop talking`,
      "be quiet|quiet|silence|shut up|hush|cancel|(?:that's |that is )?enough(?: music)?|no more music|music off|off",
      `(?:turn|switch|shut) (?:off(?: ${SOUND})?|${SOUND} off)`,
    ],
  },
  {
    tool: 'pause_playback',
    says: [
      `(?:hit |press )?pause${IT}${BRIEFLY}`,
      `put ${SOUND} on (?:pause|hold)`,
      `(?:hold|hang) on${BRIEFLY}|wait a (?:moment|second|minute)|hold ${SOUND}${BRIEFLY}`,
    ],
  },
  {
    tool: 'resume_playback',
    says: [
      `(?:resume|un-?pause)${IT}|(?:continue|keep|carry on|go on|go back to) playing(?: ${SOUND})?|(?:continue|carry on with|continue with) ${SOUND}`,
      `(?:pick up|continue|resume|play)(?: from)? where (?:you|we|i|it) (?:left off|stopped)|(?:start|play) the music again|start playing again|(?:put|turn) the music back on|(?:hit|press) play`,
    ],
  },
  { tool: 'resume_playback', says: ['continue|keep going|go on|carry on'], chatty: true },
  { tool: 'resume_playback', says: ['play'], guess: true },
  {
    tool: 'next_track',
    says: [
      `(?:(?:play|put on|(?:go|skip|switch|move|jump)(?: on| ahead| forward)? to|on to) )?(?:the )?next(?: ${SONG})?`,
      `skip(?: ${THIS}| ${SONG}| ahead| forward)?|(?:change|switch) (?:the |this )?${SONG}`,
      `(?:play |put on )?(?:(?:another|a different) ${SONG}|something (?:else|different))`,
    ],
  },
  {
    tool: 'previous_track',
    says: [
      `(?:(?:play|replay|put on|(?:(?:go|skip|jump|switch) )?(?:back )?to) )?(?:the |that )?(?:previous(?: ${SONG})?|last ${SONG}|${SONG} before(?: this(?: one)?| that)?)(?: again)?`,
      `(?:go |skip |jump )?back(?: (?:a|one)(?: ${SONG})?)?|(?:go )?(?:a|one) ${SONG} back`,
    ],
  },
  volumeRule('up', 'raise|increase|boost|up', 'louder|higher', 'quiet|soft|low'),
  volumeRule('down', 'lower|decrease|reduce|drop', 'quieter|softer|lower|more quietly', 'loud|noisy|high'),
  {
    tool: 'set_volume',
    args: { level: 0 },
    says: [`mute(?: ${SOUND}| the volume| yourself)?|(?:put|go)(?: it)? on mute|(?:sound|volume) off`],
  },
  {
    tool: 'unmute',
    says: [
      `un-?mute(?: ${SOUND}| the volume| yourself)?|(?:(?:turn|put|switch) )?(?:the )?(?:sound|volume|audio) (?:back )?on|turn on the sound|(?:take|turn)(?: it)? off (?:of |the )?mute`,
    ],
  },
  {
    tool: 'set_volume',
    args: { level: 100 },
    says: [
      '(?:max|maximum|full) (?:volume|blast)|max out the volume',
      `(?:set |turn |put )?(?:it|${VOLUME}) (?:(?:up )?(?:to |on |at )?(?:the )?(?:max|maximum|full)(?: volume)?|all the way up|up all the way)`,
    ],
  },
  {
    tool: 'set_volume',
    args: { level: 50 },
    says: ['half volume', `(?:set |turn |put )?${VOLUME} (?:to |at )?half(?: ?way)?`],
  },
  {
    tool: 'set_volume',
    says: [
      `(?:(?:set|turn|change|put|lower|raise|bring|drop|increase|decrease|reduce|adjust) )?(?:it|(?:up |down )?${VOLUME}) (?:up |down )?(?:to|at|on) (?:level |volume )?(?<level>.+?)${PERCENT}`,
      `(?:set |make )?(?:the )?volume(?: level)?,? (?<level>.+?)${PERCENT}|(?<level>.+?)(?: ?%| per ?cent) volume`,
    ],
  },
  {
    tool: 'get_volume',
    says: [
      "(?:what's|whats|what is|tell me|check) (?:the |your )?(?:current )?volume(?: level)?(?: at| set to| set at| on)?",
      `how (?:loud|high) (?:is (?:it|${VOLUME})|are you)(?: set)?|(?:current )?volume(?: level)?|what (?:volume|level) (?:is (?:it|this|${VOLUME})|are (?:you|we))(?: at| on| set to)?`,
    ],
  },
  {
    tool: 'now_playing',
    says: [
      `(?:tell me )?(?:what's|whats|what is) (?:currently |now |that )?(?:playing|on|(?:this|that|the current) ${SONG}(?: called)?|this(?: called)?|the ${SONG}(?: called| playing))`,
      `(?:what|which) (?:${SONG}|artist|album|band|music) is (?:this|that|(?:currently )?playing|it|on)(?: from| on)?|(?:tell me|do you know) what ${SONG} this is`,
      `(?:(?:what's|whats|what is|tell me) )?the (?:name|title) of ${THIS}|name (?:this|that) ${SONG}`,
      `who(?: sings| sang| is singing|'s singing| plays| is playing)(?: ${THIS})?|who(?: is|'s) (?:${THIS} by|(?:the|this) (?:artist|singer|band))`,
      'now playing|what (?:am i|are we) listening to|what are you playing',
    ],
  },
];
