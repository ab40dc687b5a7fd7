import type { ConsoleText } from '../../en/console/index.ts';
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

export const zh: ConsoleText = {
  locale: 'zh-CN',
  name: '中文',
  shortName: '中文',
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
