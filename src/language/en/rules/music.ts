import type { Rule } from '../../rules-types.ts';
import { ANY, HAVE, LIST, MUSIC, PLAY, SONG, THIS } from './words.ts';

const FAVOURITES = `(?:my |the )?(?:favou?rites|(?:favou?rite|liked) ${MUSIC})`;
const STATION = '(?:radio station|radio|station)';

function playlist(name: string): string[] {
  return [`(?:my |the )?playlist (?:called |named )?${name}`, `(?:my |the )?${name} playlist`];
}
const PLAYLIST = playlist('(?<name>.+)');

const FIND =
  '(?:search(?: (?:my |the )?(?:library|music))?(?: for)?|find(?: me)?|look (?:for|up)|do (?:you|i|we) have|have (?:you|i|we) got|is there)';

export const music: Rule[] = [
  {
    tool: 'play_music',
    says: [
      'play|shuffle|music',
      `(?:${PLAY}|shuffle) ${ANY}`,
      `put ${ANY} on|(?:start|turn on|have|give me|how about|i'd like|i want) ${ANY}|some music`,
    ],
  },
  {
    tool: 'rescan_music',
    says: [
      'rescan',
      `(?:rescan|scan|refresh|update|reindex) (?:my |the )?(?:music library|music folder|music|library)`,
    ],
  },
  { tool: 'play_favourites', says: [`${PLAY} ${FAVOURITES}`] },
  { tool: 'play_favourites', args: { shuffle: true }, says: [`shuffle ${FAVOURITES}`] },
  {
    tool: 'add_favourite',
    says: [
      `(?:i )?(?:like|love|favou?rite) (?:this(?: ${SONG})?|(?:that|the) ${SONG})`,
      `(?:add|save|put) (?:${THIS} |(?<query>.+) )?(?:to|in|on) ${FAVOURITES}`,
      `(?:mark|save|make) ${THIS} (?:as )?(?:an? )?favou?rite|(?:save|heart|thumbs up) (?:this|that)(?: ${SONG})?`,
    ],
  },
  {
    tool: 'remove_favourite',
    says: [
      `(?:unlike|unfavou?rite) ${THIS}`,
      `(?:remove|delete|take|drop) (?:${THIS} |(?<query>.+) )?(?:from|out of|off(?: of)?) ${FAVOURITES}`,
    ],
  },
  { tool: 'list_playlists', says: [`${LIST} (?:my |the )?playlists`, `(?:what|which) playlists ${HAVE}`] },
  {
    tool: 'add_to_playlist',
    says: PLAYLIST.map((list) => `(?:add|save|put|stick) (?:${THIS}|(?<query>.+)) (?:to|on|in|into|onto) ${list}`),
  },
  {
    tool: 'remove_from_playlist',
    says: PLAYLIST.map((list) => `(?:remove|delete) (?:${THIS}|(?<query>.+)) from ${list}`),
  },
  { tool: 'delete_playlist', says: PLAYLIST.map((list) => `delete ${list}`) },
  { tool: 'play_playlist', says: PLAYLIST.map((list) => `(?:${PLAY}|start|switch to) ${list}|put ${list} on`) },
  { tool: 'play_playlist', args: { shuffle: true }, says: PLAYLIST.map((list) => `shuffle ${list}`) },
  {
    tool: 'save_radio',
    says: [
      `(?:save|add) (?:the )?${STATION} (?<name>.+?) (?:as |at )?(?<url>https?://\\S+)`,
      `save (?<url>https?://\\S+) as (?:${STATION} )?(?<name>.+)`,
    ],
  },
  { tool: 'list_radios', says: [`${LIST} (?:my |the )?${STATION}s`, `(?:what|which) ${STATION}s ${HAVE}`] },
  { tool: 'delete_radio', says: [`(?:delete|remove) (?:the )?${STATION} (?<name>.+)`] },
  // A name that the user saved beats a song that happens to match.
  {
    tool: 'add_to_playlist',
    args: { existing_only: true },
    says: [`(?:add|save|put) ${THIS} (?:to|in|on) (?:my )?(?<name>.+)`],
    guess: true,
  },
  { tool: 'play_radio', says: [`(?:${PLAY}|switch to|turn on) (?<name>.+)|(?:put|turn) (?<name>.+) on`], guess: true },
  { tool: 'play_playlist', says: [`${PLAY} (?:my )?(?<name>.+)`], guess: true },
  {
    tool: 'play_radio',
    says: [
      `(?:${PLAY}|turn on) (?:the )?radio`,
      `${PLAY} (?:the )?${STATION} (?<name>.+)`,
      `tune (?:in ?)?to (?<name>.+)`,
    ],
  },
  { tool: 'play_radio', says: [`${PLAY} (?:the )?(?<name>.+?) (?:on the radio|${STATION})`], guess: true },
  {
    tool: 'search_music',
    says: [
      `(?:search(?: for)?|find|look for) (?:the )?(?:${SONG}|${MUSIC}) (?:called )?(?:by (?<artist>.+)|(?<query>.+))`,
    ],
  },
  {
    tool: 'search_music',
    says: [
      `${FIND} (?:${ANY} (?:by|from) |any |some |the ${SONG} )?(?<query>.+?)(?: ${MUSIC})?(?: in (?:the|my) (?:music )?library)?`,
    ],
    guess: true,
  },
  { tool: 'search_music', says: ['search for (?<query>.+)'] },
  ...[false, true].flatMap((shuffle): Rule[] => {
    const verb = shuffle ? 'shuffle' : PLAY;
    const says = [
      `${verb} (?:${ANY} (?:by|from)|the artist) (?<artist>.+)`,
      `${verb} (?:the )?album (?<album>.+) by (?<artist>.+)`,
      `${verb} (?:the )?album (?<album>.+)`,
      `${verb} (?<artist>.+)'s album (?<album>.+)`,
      `${verb} (?:the )?(?:song|track) (?<query>.+)`,
      `${verb} (?<query>.+)`,
      `${verb} (?:some |my |the )?(?<query>.+?)(?:'s)?(?: ${MUSIC}| album)?`,
    ];
    return [{ tool: 'play_music', args: { shuffle }, says }];
  }),
  { tool: 'play_music', says: ['put (?:some )?(?<query>.+) on'], guess: true },
  { tool: 'play_music', args: { shuffle: true }, says: [`${PLAY} (?<query>.+) (?:on shuffle|shuffled|at random)`] },
];
