import { expect, test } from 'vitest';
import { SearchIndex } from '../../../../platform/services/music/search.ts';
import { storedKeys } from '../../../../platform/services/music/search-keys.ts';

const TRACKS = [
  ['天涯歌女', '周璇', '金嗓子', 2],
  ['夜上海', '周璇', '金嗓子', 1],
  ['夜上海 (Live)', '蔡琴', '老歌', 2],
  ['被遺忘的時光', '蔡琴', '老歌', 1],
  ['月亮代表我的心', '鄧麗君', '島國之情歌', 1],
  ['长城', 'Beyond', '继续革命', 1],
  ['Yesterday', 'The Beatles', 'Help!', 13],
  ['Help!', 'The Beatles', 'Help!', 1],
  ['Yesterday Once More', 'Carpenters', 'Now & Then', 6],
  ['Stand by Me', 'Ben E. King', '', 0],
  ['Déjà Vu', 'Beyoncé', "B'Day", 1],
  ['Thunderstruck', 'AC/DC', '', 0],
  ['Perfect', 'Ed Sheeran', '÷', 5],
  ['さくら', '森山直太朗', '', 0],
];

function library() {
  const index = new SearchIndex();
  for (const [title, artist, album, position] of TRACKS) {
    const track = { id: title, path: `${artist}/${title}.mp3`, title, artist, album, genre: '', position };
    index.add({ track, keys: storedKeys(Object.entries({ title, artist, album })) });
  }
  return index;
}

function best(index, query) {
  const [first] = index.search(typeof query === 'string' ? { query } : query);
  return first?.tracks.map(({ title }) => title) ?? [];
}

test.for([
  ['夜上海', ['夜上海']],
  ['叶上海', ['夜上海']],
  ['夜桑海', ['夜上海']],
  ['ye shang hai', ['夜上海']],
  ['音上海', ['夜上海']],
  ['天涯歌旅', ['天涯歌女']],
  ['回上海', []],
  ['北京城', []],
  ['常城', ['长城']],
  ['被遗忘的时光', ['被遺忘的時光']],
  ['邓丽君', ['月亮代表我的心']],
  ['長城', ['长城']],
  ['乐亮带调我的心', ['月亮代表我的心']],
  ['月亮代表', ['月亮代表我的心']],
  ['周旋', ['夜上海', '天涯歌女']],
  ['金嗓子', ['夜上海', '天涯歌女']],
  ['蔡琴的夜上海', ['夜上海 (Live)']],
  ['周旋唱的叶上海', ['夜上海']],
  ['YESTERDAY', ['Yesterday']],
  ['ｙｅｓｔｅｒｄａｙ', ['Yesterday']],
  ['beatles', ['Help!', 'Yesterday']],
  ['the beetles', ['Help!', 'Yesterday']],
  ['help', ['Help!']],
  ['yesterday by the carpenters', ['Yesterday Once More']],
  ['beatles yesterday', ['Yesterday']],
  ['stand by me', ['Stand by Me']],
  ['stand by me by ben e king', ['Stand by Me']],
  ['deja vu', ['Déjà Vu']],
  ['acdc', ['Thunderstruck']],
  ['now and then', ['Yesterday Once More']],
  ['÷', ['Perfect']],
  ['さくら', ['さくら']],
  [{ album: 'help' }, ['Help!', 'Yesterday']],
  [{ artist: '蔡琴', title: '夜上海' }, ['夜上海 (Live)']],
  [{ artist: '蔡琴', title: '天涯歌女' }, []],
  ['不存在的歌', []],
  ['叶', []],
  ['yes', []],
  ['%', []],
  ['.*', []],
])('%j finds %j', ([query, titles]) => {
  expect(best(library(), query)).toEqual(titles);
});

test('a removed track is not found, and its neighbours are', () => {
  const index = library();
  index.remove('夜上海');
  expect([best(index, '夜上海'), best(index, '周璇')]).toEqual([['夜上海 (Live)'], ['天涯歌女']]);
});
