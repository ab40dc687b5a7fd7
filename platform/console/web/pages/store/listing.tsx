import {
  AlarmClock,
  Brain,
  Cable,
  Calculator,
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
import { LANGUAGES } from '../../../../../src/language/languages.ts';
import { lookUp } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Icon } from '../../ui/icon.tsx';

const BUILT_IN_ICONS: Record<string, IconNode> = {
  'linx-music': Music,
  'linx-player': SlidersHorizontal,
  'linx-roles': Drama,
  'linx-schedule': AlarmClock,
  'linx-weather': CloudSun,
  'linx-news': Newspaper,
  'linx-announcements': Megaphone,
  'linx-calculator': Calculator,
  'linx-memory': Brain,
  'linx-local': Cable,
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
  return Object.hasOwn(BUILT_IN_ICONS, mcp_id);
}

/** A built-in service goes by a friendlier name, unless its owner gave it another. */
export function shownName(name: string): string {
  return lookUp(strings().store.builtIns, name)?.name ?? name;
}

export function aboutOf({ id, mcp_id = id, desc }: Listing): string {
  const { builtIns, descriptions } = strings().store;
  return lookUp(builtIns, mcp_id)?.about ?? lookUp(descriptions, mcp_id) ?? desc;
}

/** A built-in tool's description, where the pack has one. The local servers' tools are not ours. */
export function aboutTool(instance: Listing, name: string): string | undefined {
  const isOurs = isBuiltIn(instance) && instance.mcp_id !== 'linx-local';
  return isOurs ? lookUp(strings().store.builtInTools, name) : undefined;
}

/** Translates a tag that any pack knows. Others stay as they are. */
function shownTag(tag: string): string {
  const known = LANGUAGES.flatMap((code) => Object.entries(strings(code).store.tags));
  const [key = ''] = known.find(([, name]) => name === tag) ?? [];
  return lookUp(strings().store.tags, key) ?? tag;
}

/** Pairs each tag with its translation. Tags that translate alike are given once. */
export function shownTags(tags: string[]): [name: string, tag: string][] {
  const named = tags.map((tag): [string, string] => [shownTag(tag), tag]);
  return named.filter(([name], at) => named.findIndex(([other]) => other === name) === at);
}

export function Logo({ of: { id, mcp_id = id, name, logo_url } }: { of: Listing }): VNode {
  const [isBroken, setBroken] = useState(false);
  const icon = lookUp(BUILT_IN_ICONS, mcp_id);
  if (isHttpUrl(logo_url) && !isBroken)
    return <img class="logo" src={logo_url} alt="" onError={() => setBroken(true)} />;
  return (
    <span class={icon ? 'logo own' : 'logo'} aria-hidden="true">
      {icon ? <Icon of={icon} /> : /[\p{L}\p{N}]/u.exec(name)?.[0]?.toUpperCase()}
    </span>
  );
}
