import {
  AlarmClock,
  Cable,
  CloudSun,
  Drama,
  type IconNode,
  Megaphone,
  Music,
  Newspaper,
  SlidersHorizontal,
} from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isHttpUrl } from '../../../../../src/base/text.ts';
import { t } from '../../preferences.ts';
import { Icon } from '../../ui/icon.tsx';

type Words = [en: string, zh: string];

const BUILT_IN: Record<string, [icon: IconNode, name: Words, about: Words]> = {
  'linx-music': [Music, ['Music', '音乐'], ['Play the library, playlists and radio', '播放曲库、歌单和电台']],
  'linx-player': [
    SlidersHorizontal,
    ['Player', '播放控制'],
    ['Stop, pause, skip, and set the volume', '停止、暂停、切歌和调节音量'],
  ],
  'linx-roles': [
    Drama,
    ['Roles', '角色'],
    ['Switch to a teacher, a storyteller or any role', '切换成老师、故事大王或任意角色'],
  ],
  'linx-schedule': [
    AlarmClock,
    ['Schedule', '日程'],
    ['Timers, alarms, reminders and a to-do list', '计时器、闹钟、提醒和待办'],
  ],
  'linx-weather': [
    CloudSun,
    ['Weather', '天气'],
    ['Now, the week ahead, and air quality', '实时天气、七天预报和空气质量'],
  ],
  'linx-news': [Newspaper, ['News', '新闻'], ['Headlines and podcasts from your feeds', '来自订阅源的头条和播客']],
  'linx-announcements': [
    Megaphone,
    ['Announcements', '广播'],
    ['Say or play something on other speakers', '在其他音箱上播报或播放'],
  ],
  'linx-local': [
    Cable,
    ['Local servers', '本地服务器'],
    ['Your own servers, through the proxy', '通过代理接入你自己的服务器'],
  ],
};

const SHIPPED_IN_CHINESE: Record<string, string> = {
  'home-assistant':
    '控制智能家居。请先添加它的“Model Context Protocol Server”集成，再在 Authorization 里填“Bearer”和长期访问令牌',
  amap: '国内地点、路线和天气。请填写 Web 服务的 Key',
  'baidu-maps': '国内地点、路线和路况。请填写你的 AK',
  tavily: '网页搜索。请填写你的 API Key',
  exa: '网页搜索。不填密钥也能用，但频率较低',
};

/** A server, or an instance of one, whose `mcp_id` is the server's id. */
export interface Listing {
  id: string;
  mcp_id?: string;
  name: string;
  desc: string;
  logo_url: string;
}

export function isBuiltIn({ id, mcp_id = id }: Listing): boolean {
  return Object.hasOwn(BUILT_IN, mcp_id);
}

/** A built-in service goes by a friendlier name, unless its owner gave it another. */
export function shownName(name: string): string {
  const own = BUILT_IN[name]?.[1];
  return own ? t(...own) : name;
}

export function aboutOf({ id, mcp_id = id, desc }: Listing): string {
  const own = BUILT_IN[mcp_id]?.[2];
  return own ? t(...own) : t(desc, SHIPPED_IN_CHINESE[mcp_id] ?? desc);
}

/** The entries that come with Linxbox have their tags in both languages. */
const TAGS: Words[] = [
  ['built-in', '内置'],
  ['smart home', '智能家居'],
  ['maps', '地图'],
  ['search', '搜索'],
];

/** Each tag once, with what to call it. */
export function shownTags(tags: string[]): [name: string, tag: string][] {
  const named = tags.map((tag): [string, string] => [
    t(...(TAGS.find((pair) => pair.includes(tag)) ?? [tag, tag])),
    tag,
  ]);
  return named.filter(([name], at) => named.findIndex(([other]) => other === name) === at);
}

export function Logo({ of: { id, mcp_id = id, name, logo_url } }: { of: Listing }): VNode {
  const [isBroken, setBroken] = useState(false);
  const icon = BUILT_IN[mcp_id]?.[0];
  if (isHttpUrl(logo_url) && !isBroken)
    return <img class="logo" src={logo_url} alt="" onError={() => setBroken(true)} />;
  return (
    <span class={icon ? 'logo own' : 'logo'} aria-hidden="true">
      {icon ? <Icon of={icon} /> : /[\p{L}\p{N}]/u.exec(name)?.[0]?.toUpperCase()}
    </span>
  );
}
