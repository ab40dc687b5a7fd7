import type { RuleSet } from '../../rules-types.ts';

/** For turning the volume up or down. The two rules say what `<way>`, `<amount>` and the other words are. */
const VOLUME_CHANGES = [
  '[<turn>] (it|that|this|<volume>) <way> [<by>]',
  '<turn> <way> [<volume>] [<by>]',
  '<change> (<volume>|it) [<by>]',
  'volume <signed_amount>',
  '[(make|play|turn) (it|this|<volume>)|speak|talk|be|go|volume] [<a_bit>|slightly|even] <wanted> [<a_bit>]',
  "[it's|it is|that's|<volume> is] [way|much|<a_bit>] too <unwanted>",
];

export const player: RuleSet = {
  service: 'player',
  parts: {
    sound: [
      'it|that|this|playback|everything',
      '[the|this|that|my|all [the]] (music|song|track|radio|audio|sound|podcast|speaker|playback)',
    ],
    volume: '[the|your] (volume [level]|sound|music|speaker)',
    percent: '[ ]%| per[ ]cent',
    briefly: ['for (a|one|just a) (sec|second|moment|minute|bit|while)', 'a (sec|second|moment|minute)'],
    turn: 'turn|put|crank|bump|bring|take|pump|dial|tone',
    by: '[just] <a_bit> [more]|[some] more|slightly|[by] <amount>[<percent>]',
    adjust: 'set|turn|change|put|lower|raise|bring|drop|increase|decrease|reduce|adjust',
    max: 'max|maximum|full',
    duration_ahead: '{forward:<duration>}',
    duration_back: '{back:<duration>}',
    spoken: 'it|this|playback|(the|this|my) (podcast|episode|[audio[ ]]book|song)',
    speed_word: '[the] [playback|playing] speed',
    at: '(play|read) [<spoken>] at',
    sleep_timer: '[a|the|my] sleep timer',
    previous: 'previous [<song>]|last <song>|<song> before [this [one]|that]',
  },
  rules: [
    {
      tool: 'stop_playback',
      says: [
        '(stop|end|kill|cut|quit&( )) [playing] [<sound>]',
        'stop[,] stop|stop talking',
        'be quiet|quiet|silence|shut up|hush|cancel',
        "[that's|that is] enough [music]",
        'no more music|music off|off',
        '(turn|switch|shut) (off [<sound>]|<sound> off)',
      ],
    },
    {
      tool: 'pause_playback',
      says: [
        '[hit|press] pause [playing] [<sound>] [<briefly>]',
        'put <sound> on (pause|hold)',
        '(hold|hang) on [<briefly>]',
        'wait a (moment|second|minute)',
        'hold <sound> [<briefly>]',
      ],
    },
    {
      tool: 'resume_playback',
      // A podcast may be meant that is not the one that is paused.
      unless: 'podcast',
      says: [
        '(resume|un[-]pause) [playing] [<sound>]',
        '(continue|keep|carry on|go on|go back to) playing [<sound>]',
        '(continue|carry on with|continue with) <sound>',
        '(pick up|continue|resume|play) [from] where (you|we|i|it) (left off|stopped)',
        '(start|play) the music again',
        'start playing again',
        '(put|turn) the music back on',
        '(hit|press) play',
      ],
    },
    {
      tool: 'seek_playback',
      says: [
        '[skip|go|jump|move|seek|fast|wind][ |-](forward[s]|ahead) [by] <duration_ahead>',
        '(skip|jump|go) <duration_ahead> [forward[s]|ahead]',
        '([skip|go|jump|move|seek|wind] back[ward|wards]|rewind [it]) [by] <duration_back>',
        '(skip|jump|go) <duration_back> back[ward|wards]',
        '(skip|jump|go|seek) to {position:<duration>} [in]',
        'fast[ |-]forward',
      ],
    },
    { tool: 'seek_playback', args: { seconds: -15 }, says: ['rewind [it] [<a_bit>]'] },
    {
      tool: 'seek_playback',
      args: { position: 0 },
      says: [
        '(restart|replay) <this>',
        '(start|play) [<this>] (over|from the (beginning|start|top))',
        'play <this> again',
      ],
    },
    {
      tool: 'set_repeat',
      args: { mode: 'one' },
      says: [
        '(repeat|loop) (this [<song>]|(the [current]|current|that) <song>|<song>)',
        '(put|play|keep) <this> on (repeat|loop)',
        '[turn] repeat on|turn on repeat',
      ],
    },
    {
      tool: 'set_repeat',
      args: { mode: 'all' },
      says: ['(repeat|loop) (all|everything|(the|this) (album|playlist|queue))'],
    },
    {
      tool: 'set_repeat',
      args: { mode: 'off' },
      says: ['stop (repeating|looping) [<this>]', '[turn] (repeat|loop) off|(turn off|cancel|no) repeat'],
    },
    { tool: 'set_repeat', args: { mode: 'one' }, says: ['repeat|loop'], chatty: true },
    {
      tool: 'shuffle_queue',
      says: ['shuffle (the queue|this [album|playlist]|these)', '[turn] shuffle on|turn on shuffle'],
    },
    {
      tool: 'set_speed',
      args: { delta: 0.25 },
      says: [
        '[read|(play|read) <spoken>] [[play] <a_bit>] faster',
        'speed (up [<spoken>]|<spoken> up)',
        'increase <speed_word>',
      ],
    },
    {
      tool: 'set_speed',
      args: { delta: -0.25 },
      says: [
        '[read|(play|read) <spoken>] [[play] <a_bit>] slower',
        'slow (down [<spoken>]|<spoken> down)',
        '(decrease|reduce) <speed_word>',
      ],
    },
    { tool: 'set_speed', args: { delta: 0.25 }, says: ['play faster'], guess: true },
    { tool: 'set_speed', args: { delta: -0.25 }, says: ['play slower'], guess: true },
    { tool: 'set_speed', args: { speed: 1 }, says: ['[<at>|back to] (normal|regular) speed', 'reset <speed_word>'] },
    { tool: 'set_speed', args: { speed: 2 }, says: ['[<at>] (double|twice the) speed'] },
    { tool: 'set_speed', args: { speed: 1.5 }, says: ['[<at>] one and a half [times] speed'] },
    { tool: 'set_speed', args: { speed: 0.5 }, says: ['[<at>] half speed'] },
    {
      tool: 'set_speed',
      says: [
        [
          '[set|change] <speed_word> [to] {speed~}[[ ]x| times]',
          '[<at>] {speed~}[[ ]x| times] speed',
          '<at> {speed~}[ ]x',
        ],
      ],
    },
    {
      tool: 'set_sleep_timer',
      says: [
        '(stop [playing]|turn off|pause|switch off) [<sound>] (in|after) {duration}',
        '(turn|switch) <sound> off (in|after) {duration}',
        '(in|after) {duration}[,] (stop [playing]|turn off) [<sound>]',
        '[set|start] <sleep_timer> [[for|to|of|in] {duration}]',
        '[set|start] [a[n]] {duration} sleep timer',
      ],
    },
    {
      tool: 'set_sleep_timer',
      args: { seconds: 0 },
      says: ['(cancel|stop|turn off|clear|remove|delete) <sleep_timer>'],
    },
    { tool: 'resume_playback', says: ['continue|keep going|go on|carry on'], chatty: true },
    { tool: 'resume_playback', says: ['play'], guess: true },
    {
      tool: 'next_track',
      says: [
        '[play|put on|(go|skip|switch|move|jump) [on|ahead|forward] to|on to] [the] next [<song>]',
        'skip [<this>|<song>|ahead|forward]',
        '(change|switch) [the|this] <song>',
        '[play|put on] ((another|a different) <song>|something (else|different))',
      ],
    },
    {
      tool: 'previous_track',
      says: [
        '[play|replay|put on|[go|skip|jump|switch] [back] to] [the|that] <previous> [again]',
        '[go|skip|jump] back [(a|one) [<song>]]',
        '[go] (a|one) <song> back',
      ],
    },
    {
      tool: 'set_volume',
      args: { delta: 10 },
      says: [...VOLUME_CHANGES, "speak up|more volume|i can't hear (it|you|anything)"],
      parts: {
        way: 'up',
        amount: '{up~}',
        signed_amount: '+[ ]{up:<digits>}',
        change: 'raise|increase|boost|up',
        wanted: 'louder|higher',
        unwanted: 'quiet|soft|low',
      },
    },
    {
      tool: 'set_volume',
      args: { delta: -10 },
      says: [...VOLUME_CHANGES, 'less volume|not so loud|keep it down|quiet[en] [it] down'],
      parts: {
        way: 'down',
        amount: '{down~}',
        signed_amount: '-[ ]{down:<digits>}',
        change: 'lower|decrease|reduce|drop',
        wanted: 'quieter|softer|lower|more quietly',
        unwanted: 'loud|noisy|high',
      },
    },
    {
      tool: 'set_volume',
      args: { level: 0 },
      says: ['mute [<sound>|the volume|yourself]', '(put|go) [it] on mute', '(sound|volume) off'],
    },
    {
      tool: 'unmute',
      says: [
        'un[-]mute [<sound>|the volume|yourself]',
        '[turn|put|switch] [the] (sound|volume|audio) [back] on',
        'turn on the sound',
        '(take|turn) [it] off [of|the] mute',
      ],
    },
    {
      tool: 'set_volume',
      args: { level: 100 },
      says: [
        '<max> (volume|blast)',
        'max out the volume',
        '[set|turn|put] (it|<volume>) [up] [to|on|at] [the] <max> [volume]',
        '[set|turn|put] (it|<volume>) (all the way up|up all the way)',
      ],
    },
    { tool: 'set_volume', args: { level: 50 }, says: ['half volume', '[set|turn|put] <volume> [to|at] half[[ ]way]'] },
    {
      tool: 'set_volume',
      says: [
        '[<adjust>] (it|[up|down] <volume>) [up|down] (to|at|on) [level|volume] {level~}[<percent>]',
        ['[set|make] [the] (volume [level])[,] {level~}[<percent>]', '{level~}<percent> volume'],
      ],
    },
    {
      tool: 'get_volume',
      says: [
        '(<what_is>|tell me|check) [the|your] [current] volume [level] [at|set to|set at|on]',
        'how (loud|high) (is (it|<volume>)|are you) [set]',
        '[current] volume [level]',
        'what (volume|level) (is (it|this|<volume>)|are (you|we)) [at|on|set to]',
      ],
    },
    {
      tool: 'now_playing',
      says: [
        '[tell me] <what_is> [currently|now|that] (playing|on|this [called])',
        '[tell me] <what_is> [currently|now|that] (this|that|the current) <song> [called]',
        '[tell me] <what_is> [currently|now|that] the <song> (called|playing)',
        '(what|which) (<song>|artist|album|band|music) is (this|that|[currently] playing|it|on) [from|on]',
        '(tell me|do you know) what <song> this is',
        '[<what_is>|tell me] the (name|title) of <this>',
        'name (this|that) <song>',
        "(who (sings|sang|is singing|plays|is playing)|who's singing) [<this>]",
        "(who is|who's) (<this> by|(the|this) (artist|singer|band))",
        'now playing|what (am i|are we) listening to|what are you playing',
      ],
    },
  ],
};
