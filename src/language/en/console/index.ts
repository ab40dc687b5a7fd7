import { account } from './account.ts';
import { activity } from './activity.ts';
import { agents } from './agents.ts';
import { alarms } from './alarms.ts';
import { boards } from './boards.ts';
import { common } from './common.ts';
import { errors } from './errors.ts';
import { lists } from './lists.ts';
import { memory } from './memory.ts';
import { music } from './music.ts';
import { oauth } from './oauth.ts';
import { playground } from './playground.ts';
import { publishing } from './publishing.ts';
import { routines } from './routines.ts';
import { services } from './services.ts';
import { settings } from './settings.ts';
import { signIn } from './sign-in.ts';
import { speakers } from './speakers.ts';
import { store } from './store.ts';
import { tools } from './tools.ts';

export const en = {
  /** For the page's `lang`, dates and numbers. If it names no region, the browser's region is used. */
  locale: 'en',
  /** What the language calls itself: in a list, and on the button that switches to it. */
  name: 'English',
  shortName: 'EN',
  account,
  activity,
  agents,
  alarms,
  boards,
  common,
  errors,
  lists,
  memory,
  music,
  oauth,
  playground,
  publishing,
  routines,
  services,
  settings,
  signIn,
  speakers,
  store,
  tools,
};

/** All that the web console says, in one language. */
export type ConsoleText = typeof en;
