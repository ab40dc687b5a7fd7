import { announcements } from './announcements.ts';
import { calendar } from './calendar.ts';
import { lists } from './lists.ts';
import { music } from './music.ts';
import { news } from './news.ts';
import { player } from './player.ts';
import { recognition } from './recognition.ts';
import { roles } from './roles.ts';
import { schedule } from './schedule.ts';
import { weather } from './weather.ts';

/** What the built-in services say. Each one's `help` completes the sentence "I can …". */
export const services = {
  announcements,
  calendar,
  lists,
  music,
  news,
  player,
  recognition,
  roles,
  schedule,
  weather,
};

export type ServiceText = typeof services;
