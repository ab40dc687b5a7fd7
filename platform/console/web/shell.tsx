import { AlarmClock, CircleUser, Ellipsis, ListChecks, Music, Speaker } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { AccountView } from '../../registry/accounts/accounts.ts';
import { lookUp } from './format.ts';
import { AccountPage } from './pages/account.tsx';
import { ActivityPage } from './pages/activity/page.tsx';
import { AgentsPage } from './pages/agents/page.tsx';
import { AlarmsPage } from './pages/alarms/page.tsx';
import { ListsPage } from './pages/lists.tsx';
import { MorePage, SETUP_PAGES } from './pages/more.tsx';
import { MusicPage } from './pages/music/page.tsx';
import { ServicesPage } from './pages/services/page.tsx';
import { SettingsPage } from './pages/settings/page.tsx';
import { SpeakersPage } from './pages/speakers/page.tsx';
import { StorePage } from './pages/store/page.tsx';
import { strings } from './preferences.ts';
import { href } from './router.ts';
import { Icon } from './ui/icon.tsx';
import type { PageProps } from './ui/page.tsx';
import { Brand, Switches } from './ui/switches.tsx';

const HOUSEHOLD_PAGES = [
  { id: 'speakers', icon: Speaker },
  { id: 'music', icon: Music },
  { id: 'lists', icon: ListChecks },
  { id: 'alarms', icon: AlarmClock },
] as const;

const VIEWS: Record<string, (props: PageProps) => VNode> = {
  speakers: SpeakersPage,
  music: MusicPage,
  lists: ListsPage,
  alarms: AlarmsPage,
  more: MorePage,
  agents: AgentsPage,
  store: StorePage,
  services: ServicesPage,
  activity: ActivityPage,
  settings: SettingsPage,
  account: AccountPage,
};

export function Shell({ account, path, version }: { account: AccountView; path: string[]; version: string }): VNode {
  const [given = '', ...rest] = path;
  const name = lookUp(VIEWS, given) ? given : 'speakers';
  const Page = VIEWS[name] ?? SpeakersPage;
  const isSetup = name === 'more' || SETUP_PAGES.some(({ id }) => id === name);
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
          {[...HOUSEHOLD_PAGES, ...SETUP_PAGES].map(({ id, icon }, at) => (
            <a
              key={id}
              href={href(id)}
              class={at < HOUSEHOLD_PAGES.length ? undefined : 'setup'}
              aria-current={id === name ? 'page' : undefined}
            >
              <Icon of={icon} />
              {strings().common[id]}
            </a>
          ))}
          <a href={href('more')} class="more" aria-current={isSetup ? 'true' : undefined}>
            <Icon of={Ellipsis} />
            {strings().common.more}
          </a>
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
