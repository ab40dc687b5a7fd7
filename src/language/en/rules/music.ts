import type { RuleSet } from '../../rules-types.ts';

/** For playing in order or shuffled. The two rules say what `<verb>` is. */
const REQUESTS = [
  '<verb> (<any_music> (by|from)|the artist) {artist}',
  '<verb> [the] album {album} by {artist}',
  '<verb> [the] album {album}',
  "<verb> {artist}'s album {album}",
  '<verb> [the] (song|track) {query}',
  '<verb> {query}',
  "<verb> [some|my|the] {query~}['s] [<music>|album]",
];

export const music: RuleSet = {
  service: 'music',
  parts: {
    favourite: 'favo[u]rite',
    favourites: '[my|the] (<favourite>s|(<favourite>|liked) <music>)',
    station: 'radio station|radio|station',
    book: '[audio[ ]]book',
    begin_book: '<go_on_with>|<play>|start [playing|reading]|open|read [me]',
    chapter: 'chapter|episode',
    of_book: '(of|from|in) ((my|the|this) <book>|{name})',
    playlist_then_name: '[my|the] playlist [called|named] {name}',
    name_then_playlist: '[my|the] {name} playlist',
    add_song_to: '(add|save|put|stick) (<this>|{query}) (to|on|in|into|onto)',
    find: [
      'search [[my|the] (library|music)] [for]',
      'find [me]|look (for|up)',
      'do (you|i|we) have|have (you|i|we) got|is there',
    ],
  },
  rules: [
    {
      tool: 'play_music',
      says: [
        'play|shuffle|music|some music',
        '(<play>|shuffle) <any_music>',
        'put <any_music> on',
        "(start|turn on|have|give me|how about|i'd like|i want) <any_music>",
      ],
    },
    {
      tool: 'rescan_music',
      says: ['rescan', '(rescan|scan|refresh|update|reindex) [my|the] (music library|music folder|music|library)'],
    },
    { tool: 'play_sound', says: ['[<play>|start|turn on] [some|the] {sound:(white|pink|brown) noise}'] },
    {
      tool: 'add_to_queue',
      says: [
        '(add|put) {query} (to|on|in) [the|my] [play] queue',
        'queue [up] {query}',
        'add [something] to the queue',
      ],
    },
    { tool: 'add_to_queue', args: { next: true }, says: ['play !(the next){query} (next|after this [<song>])'] },
    { tool: 'play_favourites', says: ['<play> <favourites>'] },
    { tool: 'play_favourites', args: { shuffle: true }, says: ['shuffle <favourites>'] },
    {
      tool: 'add_favourite',
      says: [
        '[i] (like|love|<favourite>) (this [<song>]|(that|the) <song>)',
        '(add|save|put) [<this>|{query}] (to|in|on) <favourites>',
        '(mark|save|make) <this> [as] [a[n]] <favourite>',
        '(save|heart|thumbs up) (this|that) [<song>]',
      ],
    },
    {
      tool: 'remove_favourite',
      says: [
        '(unlike|un<favourite>) <this>',
        '(remove|delete|take|drop) [<this>|{query}] (from|out of|off [of]) <favourites>',
      ],
    },
    { tool: 'list_playlists', says: ['<list> [my|the] playlists', '(what|which) playlists <do_i_have>'] },
    { tool: 'add_to_playlist', says: ['<add_song_to> <playlist_then_name>', '<add_song_to> <name_then_playlist>'] },
    {
      tool: 'remove_from_playlist',
      says: [
        '(remove|delete) (<this>|{query}) from <playlist_then_name>',
        '(remove|delete) (<this>|{query}) from <name_then_playlist>',
      ],
    },
    { tool: 'delete_playlist', says: ['delete <playlist_then_name>', 'delete <name_then_playlist>'] },
    {
      tool: 'play_playlist',
      says: [
        ['(<play>|start|switch to) <playlist_then_name>', 'put <playlist_then_name> on'],
        ['(<play>|start|switch to) <name_then_playlist>', 'put <name_then_playlist> on'],
      ],
    },
    {
      tool: 'play_playlist',
      args: { shuffle: true },
      says: ['shuffle <playlist_then_name>', 'shuffle <name_then_playlist>'],
    },
    {
      tool: 'save_radio',
      says: ['(save|add) [the] <station> {name~} [as|at] {url}', 'save {url} as [<station>] {name}'],
    },
    { tool: 'save_radio', says: ['(save|keep|remember|<favourite>) (this|that|the [current]) <station> [as {name}]'] },
    { tool: 'list_radios', says: ['<list> [my|the] <station>s', '(what|which) <station>s <do_i_have>'] },
    { tool: 'delete_radio', says: ['(delete|remove) [the] <station> {name}'] },
    {
      tool: 'play_audiobook',
      says: [
        '(<go_on_with>|read [me]) (my|the|that) [last] <book> [<left_off>]',
        '<play> my [last] <book> [<left_off>]',
        '<begin_book> [my|the|an] audio[ ]book [[of|called] {name~}] [<left_off>]',
        "<begin_book> [my|the|that] !(my |the |last ){name~}['s] audio[ ]book [<left_off>]",
        '(start|continue|resume) reading [me] [my|the|that] [<book>|{name~} [<book>]] [<left_off>]',
        '(<go_to>|start|read [me]) chapter <episode_number> [<of_book>]',
      ],
    },
    {
      tool: 'play_audiobook',
      says: [
        '(continue|resume) (listening|reading)|(pick up|continue|resume|play) <left_off>',
        '[<go_to>] <chapter> <episode_number> [<of_book>]',
        '(<play>|start reading) {name~}[,] [from|at] <chapter> <episode_number>',
        '<begin_book> {name~} <left_off>',
        '(resume|continue) [playing|with|listening to] [my book of|the book] {name}',
      ],
      guess: true,
    },
    { tool: 'play_audiobook', args: { step: 'next' }, says: ['[<go_to>] [the] next <chapter> [<of_book>]'] },
    { tool: 'play_audiobook', args: { step: 'previous' }, says: ['[<go_to>] [the] previous <chapter> [<of_book>]'] },
    // A name that the user saved beats a song that happens to match.
    {
      tool: 'add_to_playlist',
      args: { existing_only: true },
      says: ['(add|save|put) <this> (to|in|on) [my] {name}'],
      guess: true,
    },
    { tool: 'play_radio', says: [['(<play>|switch to|turn on) {name}', '(put|turn) {name} on']], guess: true },
    { tool: 'play_playlist', says: ['<play> [my] {name}'], guess: true },
    {
      tool: 'play_radio',
      says: ['(<play>|turn on) [the] radio', '<play> [the] <station> {name}', 'tune [in[ ]]to {name}'],
    },
    { tool: 'play_radio', says: ['<play> [the] {name~} (on the radio|<station>)'], guess: true },
    {
      tool: 'search_music',
      says: ['(search [for]|find|look for) [the] (<song>|<music>) [called] (by {artist}|{query})'],
    },
    {
      tool: 'search_music',
      says: ['<find> [<any_music> (by|from)|any|some|the <song>] {query~} [<music>] [in (the|my) [music] library]'],
      guess: true,
    },
    { tool: 'search_music', says: ['search for {query}'] },
    { tool: 'play_music', args: { shuffle: false }, says: REQUESTS, parts: { verb: '<play>' } },
    { tool: 'play_music', args: { shuffle: true }, says: REQUESTS, parts: { verb: 'shuffle' } },
    { tool: 'play_music', says: ['put [some] {query} on'], guess: true },
    { tool: 'play_music', args: { shuffle: true }, says: ['<play> {query} (on shuffle|shuffled|at random)'] },
  ],
};
