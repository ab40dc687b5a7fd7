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
    { tool: 'stop_on_speaker', says: ['stop [the music|playing] (in|on) <room>'], guess: true },
    { tool: 'play_on_speaker', says: ['(<play>|put) <something> [on] <everywhere>'] },
    {
      tool: 'play_on_speaker',
      says: ['(<play>|put) <something> [on] (in|on) <room>', '(in|on) <room>[,] <play> (<any_music>|{query})'],
      guess: true,
    },
  ],
};
