import { expect, test } from 'vitest';
import { house } from '../../../support/house.ts';

const TRACKS = [
  'Maroon 5/Songs/01 Sugar.wav',
  'Led Zeppelin/Led Zeppelin IV/01 Black Dog.wav',
  'Led Zeppelin/Led Zeppelin II/01 Ramble On.wav',
  'Twenty One Pilots/Trench/01 Chlorine.wav',
  'blink-182/Enema/01 Dumpweed.wav',
  'Bach/Cello Suite 3/01 Prelude.wav',
  ...[1, 3, 10, 11].map((n) => `西游记/西游记 第${n}集.wav`),
  '三国/三国演义 第十回.wav',
];

test('digits, words and Roman numerals match each other, and no other number', async () => {
  const { user } = await house({ rooms: [], tracks: TRACKS });
  const wanted = {
    'play maroon five': 'Sugar',
    'play the album Led Zeppelin 4': 'Black Dog',
    'play the album led zeppelin two': 'Ramble On',
    'play 21 pilots': 'Chlorine',
    'play blink one eighty two': 'Dumpweed',
    'play cello suite III': 'Prelude',
    'play the album Led Zeppelin III': '',
    播放西游记第三集: '西游记 第3集',
    播放西游记第十一集: '西游记 第11集',
    播放西游记第四集: '',
    播放三国演义第10回: '三国演义 第十回',
    播放三国演义第四回: '',
  };
  const played = {};
  for (const said of Object.keys(wanted))
    played[said] = (await user.chat(said)).funcs.map((func) => func.arguments.title).join();
  expect(played).toEqual(wanted);
});
