import type { Language } from '../../../src/language/languages.ts';
import type { Track } from './track.ts';

type Named = Pick<Track, 'title' | 'artist'>;

const FAVOURITES = 'your favourites';

function songs(count: number): string {
  return count === 1 ? '1 song' : `${count} songs`;
}

const en = {
  track: ({ title, artist }: Named): string => (artist ? `${title} by ${artist}` : title),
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
};

export const MUSIC_WORDS: Record<Language, typeof en> = {
  en,
  zh: {
    track: ({ title, artist }) => `${artist ? `${artist}的` : ''}《${title}》`,
    join: (items) => items.join('、'),
    here: (what) => `为你播放${what}。`,
    mix: '为你随机播放一些音乐。',
    byArtist: (artist, count) => `为你播放${artist}的 ${count} 首歌。`,
    collection: (name, count) => `为你播放${name}，共 ${count} 首。`,
    noMatch: (words) => `曲库里没有找到“${words}”。`,
    empty: '曲库是空的。',
    stillIndexing: '我还在整理曲库，请稍后再试。',
    found: (list) => `找到了${list}。`,
    searchWhat: '要找什么歌？',
    scanned: (count) => `曲库里有 ${count} 首歌。`,
    scanning: '正在扫描音乐文件夹，需要一点时间。',
    scanProblem: '音乐文件夹里有些内容读不到。',
    favourites: '我的收藏',
    noFavourites: '你还没有收藏歌曲。播放时说“收藏这首歌”就可以。',
    whichSong: '现在没有在播放曲库里的歌，请告诉我是哪一首。',
    noPlaylist: (name) => `没有叫“${name}”的歌单。`,
    nothingToPlay: (name) => `${name}里没有可以播放的歌。`,
    added: (what, name) => `已把${what}加入${name}。`,
    removed: (what, name) => `已把${what}移出${name}。`,
    notIn: (name) => `${name}里没有这首歌。`,
    songs: (count) => ` ${count} 首歌`,
    deleted: (name) => `已删除${name}。`,
    playlists: (list) => (list ? `你的歌单有：${list}。` : '你还没有歌单。'),
    tooMany: (limit) => `这样会超过 ${limit} 的上限，请先删掉一些。`,
    noRadio: (name) => `没有叫“${name}”的电台。`,
    radios: (list) => (list ? `你的电台有：${list}。` : '你还没有保存电台。'),
    saved: (name) => `已保存${name}。`,
  },
};
