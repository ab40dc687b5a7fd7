import type { Rule } from '../../rules-types.ts';
import { LIST, MUSIC, PLAY, SOME } from './words.ts';

const BOX = '(?:音箱|音响|喇叭|设备)';
const ALL = `(?:(?:所有|全部|每个)的?(?:${BOX}|房间|人)|全屋|全家人?|大家|家里人)[上里]?都?`;
const ROOM = `(?<speaker>(?!所有|全部|每个|我)[^,的]{2,8}?)(?:的?(?:${BOX}|人))?[上里]?`;
const SAY = '(?:广播|播报|通知|喊话|喊|说)(?:一[下声句])?';
const TEXT = '[,:]?说?[,:]?(?<text>.+)';
const WHAT = `(?:${PLAY}|来)(?:${SOME}?${MUSIC}|${SOME}?(?<query>.+?)(?:的${MUSIC})?)`;

export const announcements: Rule[] = [
  { tool: 'list_speakers', says: [`${LIST}${BOX}`] },
  { tool: 'announce', says: [`[在向对给跟用让]?${ALL}${SAY}${TEXT}`, `(?:告诉|通知|广播给|叫)(?:一下)?${ALL}${TEXT}`] },
  // Nothing parts a room from the words after it, so the speakers' own names decide.
  {
    tool: 'announce',
    says: [`[在向对给跟用让]${ROOM}${SAY}${TEXT}`, '(?:告诉|通知|广播[到给])(?:一下)?(?!我)(?<addressed>.{4,})'],
    guess: true,
  },
  { tool: 'announce', says: ['广播(?:一[下声])?(?![到给里是的]|电台|体操|剧)[,:]?(?<text>.{2,})'] },
  { tool: 'stop_on_speaker', says: [`(?:停止|关掉)${ALL}的?(?:${MUSIC}|播放)`, `${ALL}停止(?:播放)?`] },
  { tool: 'stop_on_speaker', says: [`(?:停止|关掉)${ROOM}的(?:${MUSIC}|播放)`, `${ROOM}停止播放`], guess: true },
  { tool: 'play_on_speaker', says: [`[在用让给]?${ALL}(?:一起|同时)?${WHAT}`] },
  { tool: 'play_on_speaker', says: [`[在用让给]?${ROOM}${WHAT}`], guess: true },
];
