const FAVOURITES = 'your favourites';

function songs(count: number): string {
  return count === 1 ? '1 song' : `${count} songs`;
}

export const music = {
  help: 'play music ("play some music", or "play" and a title, artist or album)',
  track: ({ title, artist }: { title: string; artist: string }): string => (artist ? `${title} by ${artist}` : title),
  join: (items: string[]): string => items.join('; '),
  here: (what: string): string => `Here is ${what}.`,
  mix: 'Here is some music.',
  byArtist: (artist: string, count: number): string => `Here is ${artist}: ${songs(count)}.`,
  collection: (name: string, count: number): string =>
    `Here ${name === FAVOURITES ? 'are' : 'is'} ${name}: ${songs(count)}.`,
  noMatch: (words: string): string => `I could not find ${words} in the music library.`,
  empty: 'The music library is empty.',
  stillIndexing: 'I am still indexing the music, so try again soon.',
  found: (list: string): string => `I found ${list}.`,
  searchWhat: 'What shall I look for?',
  queueWhat: 'What shall I add to the queue?',
  queued: (what: string, isNext: boolean): string =>
    isNext ? `I will play ${what} next.` : `I added ${what} to the queue.`,
  noiseWords: { white: 'white', pink: 'pink', brown: 'brown' },
  noise: (colour: string): string => `${colour} noise`,
  noSound: (sound: string): string => `The library has no ${sound}. I can make white, pink or brown noise.`,
  whichPlaylist: 'Which playlist?',
  scanned: (count: number): string => `The library has ${songs(count)}.`,
  scanning: 'I am scanning the music folder. That will take a while.',
  scanProblem: 'I could not read all of the music folder.',
  favourites: FAVOURITES,
  noFavourites: 'You have no favourites yet. Say "I like this song" while one plays.',
  whichSong: 'No song from the library is playing, so tell me which one.',
  noPlaylist: (name: string): string => `You have no playlist called ${name}.`,
  nothingToPlay: (name: string): string => `There is nothing to play in ${name}.`,
  added: (what: string, name: string): string => `I added ${what} to ${name}.`,
  removed: (what: string, name: string): string => `I removed ${what} from ${name}.`,
  notIn: (name: string): string => `That is not in ${name}.`,
  songs,
  deleted: (name: string): string => `I deleted ${name}.`,
  playlists: (list: string): string => (list ? `You have ${list}.` : 'You have no playlists yet.'),
  tooMany: (limit: number): string => `That would pass the limit of ${limit}. Remove some first.`,
  noRadio: (name: string): string => `You have no radio station called ${name}.`,
  radios: (list: string): string => (list ? `Your radio stations: ${list}.` : 'You have saved no radio stations yet.'),
  saved: (name: string): string => `I saved ${name}.`,
  /** Matches words that mean any station. */
  radioWords: /^(the )?radio$/i,
  /** Matches words that are more likely a station's name than a song's. `onTheRadio` captures the name. */
  stationLike: /\b(radio|fm|dab|bbc|npr|cbc|\d{2,3}\.\d|\d{3,4} ?am)\b/i,
  onTheRadio: /^(?:the )?(.+?) (?:on the radio|(?:radio )?station)$/i,
  noDirectory: 'I could not reach the directory of stations.',
  whichStation: 'No station is playing, so give me its name and its URL.',
  inFolder: (name: string): string => `${name} is a file in the music folder, so I cannot change it.`,
  goingOn: (title: string): string => `Going on with ${title}.`,
  noBook: 'You have not begun an audiobook. Say "play" and its name.',
  noMoreEpisodes: 'There are no more that way.',
  noEpisodeNumber: (number: number): string => `I could not find number ${number}.`,
  /** Playlist names that mean the favourites. */
  favouriteNames: ['favourites', 'favorites', 'my favourites', 'my favorites'],
  /** Words between an artist and a title in a search, as in "Yesterday by the Beatles". */
  joiners: ['by', 'from', 'the'],
};
