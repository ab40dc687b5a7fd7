import { Activity, Bot, CircleUser, ListChecks, Music, Plug, Settings, Speaker, Store } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { AccountView } from '../../registry/accounts/accounts.ts';
import { AccountPage } from './pages/account.tsx';
import { ActivityPage } from './pages/activity/page.tsx';
import { AgentsPage } from './pages/agents/page.tsx';
import { ListsPage } from './pages/lists.tsx';
import { MusicPage } from './pages/music/page.tsx';
import { ServicesPage } from './pages/services/page.tsx';
import { SettingsPage } from './pages/settings/page.tsx';
import { SpeakersPage } from './pages/speakers/page.tsx';
import { StorePage } from './pages/store/page.tsx';
import { strings } from './preferences.ts';
import { href } from './router.ts';
import { Icon } from './ui/icon.tsx';
import { Brand, Switches } from './ui/switches.tsx';

const PAGES = [
  { id: 'speakers', icon: Speaker, view: SpeakersPage },
  { id: 'lists', icon: ListChecks, view: ListsPage },
  { id: 'agents', icon: Bot, view: AgentsPage },
  { id: 'store', icon: Store, view: StorePage },
  { id: 'services', icon: Plug, view: ServicesPage },
  { id: 'music', icon: Music, view: MusicPage },
  { id: 'activity', icon: Activity, view: ActivityPage },
  { id: 'settings', icon: Settings, view: SettingsPage },
] as const;

export function Shell({ account, path, version }: { account: AccountView; path: string[]; version: string }): VNode {
  const [given = '', ...rest] = path;
  const name = given === 'account' || PAGES.some(({ id }) => id === given) ? given : 'speakers';
  const Page = PAGES.find(({ id }) => id === name)?.view ?? AccountPage;
  const main = useRef<HTMLElement>(null);
  // Move the focus and scroll to the top, as a real page load would, so that Tab goes on from there.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [name, rest[0]]);
  return (
    <div class="shell">
      <header class="side">
        <Brand />
        <nav aria-label={strings().common.pages}>
          {PAGES.map(({ id, icon }) => (
            <a key={id} href={href(id)} aria-current={id === name ? 'page' : undefined}>
              <Icon of={icon} />
              {strings().common[id]}
            </a>
          ))}
        </nav>
        <div class="side-end">
          <a
            class="me"
            href={href('account')}
            aria-current={name === 'account' ? 'page' : undefined}
            title={`Linxbox ${version}`}
          >
            <Icon of={CircleUser} />
            <span class="hidden">{strings().common.accountPrefix}</span>
            <span class="clip">{account.name}</span>
          </a>
          <Switches />
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <Page account={account} path={rest} />
      </main>
    </div>
  );
}
