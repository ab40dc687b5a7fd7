import type { RuleSet } from '../../rules-types.ts';

export const announcements: RuleSet = {
  service: 'announcements',
  parts: {
    everyone: ['everyone|everybody', '(all|every) [of] [the|my] (speaker|room|device)[s]', 'the [whole|entire] house'],
    everywhere: 'everywhere|[on|in|to|over|through|throughout] <everyone>',
    not_a_room: 'everyone|everybody|all |every |the |whole |(me|us|house)<edge>',
    room: '[the|my] !(<not_a_room>){speaker:<word> [room]} [speaker]',
    message: '[that|saying] {text}',
    announce: 'announce|broadcast|make an announcement|send a message',
    quiet: "(do not|don't) disturb [mode]|dnd",
    place: [
      '(in|on|to|into) [the|my|our] !(<not_a_room>){speaker:<word> [<word>]~} [speaker[s]|group]',
      '{speaker:upstairs|downstairs|outside|outdoors|indoors}',
    ],
    what_plays: [
      "it|playback|what's playing",
      'this [<song>|music|podcast|episode|station|album]',
      '(the|my) (music|podcast|radio|[audio[ ]]book|playback)',
    ],
    no_place: [
      '[play]list|queue|favo[u]rites|calendar',
      'repeat|loop|shuffle|pause|hold|mute',
      '<number_word>|<weekday>|tomorrow|today|next',
    ],
    move: 'move|transfer|send|switch|take|bring|continue|carry on',
    here: '[in|over|to] here|(in|on|to) this (room|speaker)',
    source: 'from [the|my] {from:<word> [<word>]~} [speaker]',
    a_podcast: [
      'the (latest|newest) [episode of] [the] {name~} [podcast|episode]',
      '[the] {name~} podcast',
      'the podcast {name~}',
    ],
    something: '<any_music>|[some|songs by|something by] {query~}',
  },
  rules: [
    {
      tool: 'set_do_not_disturb',
      args: { on: true },
      says: [
        '[turn on|switch on|enable|start|set] <quiet> [me|on] [for {duration}]',
        '(turn|switch) <quiet> on [for {duration}]',
      ],
    },
    {
      tool: 'set_do_not_disturb',
      args: { on: false },
      says: ['(turn off|switch off|disable|stop|end|cancel) <quiet>', '[turn|switch] <quiet> off'],
    },
    {
      tool: 'list_speakers',
      says: ['<list> [my|the] speakers', '(what|which) speakers (do i have|are there|are online)'],
    },
    {
      tool: 'announce',
      says: [
        '(<announce>|tell|say) <everywhere>[,|:] <message>',
        '(<announce>|say) {text} <everywhere>',
        'let <everywhere> know[,|:] <message>',
      ],
    },
    {
      tool: 'announce',
      says: [
        '((<announce>|say) (in|on|to)|tell) <room>[,|:] <message>',
        '(<announce>|say) [that] {text} (in|on|to) <room>',
        'let <room> know[,|:] <message>',
      ],
      guess: true,
    },
    { tool: 'announce', says: ['<announce>!( (in|on|to|news|is|was) )[,|:] <message>'] },
    { tool: 'stop_on_speaker', says: ['stop [the music|playing] <everywhere>'] },
    {
      tool: 'stop_on_speaker',
      args: { here: true },
      says: ['stop [the music|playing] [only|just] <here> [only]', 'leave the group'],
    },
    { tool: 'stop_on_speaker', says: ['stop [the music|playing] <place>'], guess: true },
    {
      tool: 'move_playback',
      says: ['(<move>|play|put) <what_plays> [<source>] [on] <everywhere>'],
      unless: 'play the (music|radio)',
    },
    {
      tool: 'move_playback',
      args: { here: true },
      says: [
        '<move> <what_plays> [<source>] <here>',
        "(<move>|play) [the] {from:<word> [<word>]~}'s music <here>",
        "play (this|it|what's playing) [in the {from}] <here>",
      ],
    },
    {
      tool: 'move_playback',
      args: { keep: true },
      says: [
        '(play|put) <what_plays> <place> (too|as well)',
        'add [the|my] {speaker~} [speaker] to (the group|the music|this group)',
      ],
    },
    {
      tool: 'move_playback',
      says: ['<move> <what_plays> [<source>] <place>', '(play|put) (this [<song>]|it) <place>'],
      unless: ['<here>', '(too|as well)<end>', '<edge>(to|into|in|on) [the|my] [<word>] <no_place><edge>'],
    },
    { tool: 'play_podcast_on_speaker', says: ['<play> <a_podcast> (<everywhere>|<place>)'], guess: true },
    { tool: 'play_on_speaker', says: ['(<play>|put) <something> [on] <everywhere>'] },
    {
      tool: 'play_on_speaker',
      says: ['(<play>|put) <something> [on] !(to |into )<place>', '(in|on) <room>[,] <play> (<any_music>|{query})'],
      guess: true,
    },
  ],
};
