import { announcements } from './announcements.ts';
import { boards } from './boards.ts';
import { calculator } from './calculator.ts';
import { calendar } from './calendar.ts';
import { home } from './home.ts';
import { lists } from './lists.ts';
import { memory } from './memory.ts';
import { music } from './music.ts';
import { news } from './news.ts';
import { player } from './player.ts';
import { recognition } from './recognition.ts';
import { roles } from './roles.ts';
import { routines } from './routines.ts';
import { schedule } from './schedule.ts';
import { weather } from './weather.ts';

/** What the built-in services say. Each one's `help` completes the sentence "I can …". */
export const services = {
  announcements,
  boards,
  calculator,
  calendar,
  home,
  lists,
  memory,
  music,
  news,
  player,
  recognition,
  roles,
  routines,
  schedule,
  weather,
};

export type ServiceText = typeof services;
