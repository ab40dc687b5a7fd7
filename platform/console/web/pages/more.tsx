import { Activity, Bot, Plug, Settings, Store } from 'lucide';
import type { VNode } from 'preact';
import { strings } from '../preferences.ts';
import { href } from '../router.ts';
import { Icon } from '../ui/icon.tsx';
import { Item, Page } from '../ui/page.tsx';

/** The pages for setting things up, which a phone keeps out of its tab bar. */
export const SETUP_PAGES = [
  { id: 'agents', icon: Bot },
  { id: 'store', icon: Store },
  { id: 'services', icon: Plug },
  { id: 'activity', icon: Activity },
  { id: 'settings', icon: Settings },
] as const;

export function MorePage(): VNode {
  const { common } = strings();
  return (
    <Page title={common.more}>
      <ul class="list card">
        {SETUP_PAGES.map(({ id, icon }) => (
          <Item
            key={id}
            lead={
              <span class="logo own">
                <Icon of={icon} />
              </span>
            }
            title={
              <a class="whole-row" href={href(id)}>
                {common[id]}
              </a>
            }
            about={common.pagesAbout[id]}
          />
        ))}
      </ul>
      <small>{common.installHint}</small>
    </Page>
  );
}
