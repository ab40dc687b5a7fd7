import { Activity, Bot, CircleUser, type IconNode, Music, Plug, Settings, Speaker, Store } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { AccountView } from '../../registry/accounts/accounts.ts';
import { AccountPage } from './pages/account.tsx';
import { ActivityPage } from './pages/activity/page.tsx';
import { AgentsPage } from './pages/agents/page.tsx';
import { MusicPage } from './pages/music/page.tsx';
import { ServicesPage } from './pages/services/page.tsx';
import { SettingsPage } from './pages/settings/page.tsx';
import { SpeakersPage } from './pages/speakers/page.tsx';
import { StorePage } from './pages/store/page.tsx';
import { t } from './preferences.ts';
import { href } from './router.ts';
import { Icon } from './ui/icon.tsx';
import type { PageProps } from './ui/page.tsx';
import { Brand, Switches } from './ui/switches.tsx';

const PAGES: Record<string, [name: [string, string], icon: IconNode, page: (props: PageProps) => VNode]> = {
  speakers: [['Speakers', '音箱'], Speaker, SpeakersPage],
  agents: [['Agents', '智能体'], Bot, AgentsPage],
  store: [['Store', '商店'], Store, StorePage],
  services: [['Services', '服务'], Plug, ServicesPage],
  music: [['Music', '音乐'], Music, MusicPage],
  activity: [['Activity', '活动'], Activity, ActivityPage],
  settings: [['Settings', '设置'], Settings, SettingsPage],
};

export function Shell({ account, path, version }: { account: AccountView; path: string[]; version: string }): VNode {
  const [given = '', ...rest] = path;
  const name = given === 'account' || Object.hasOwn(PAGES, given) ? given : 'speakers';
  const Page = PAGES[name]?.[2] ?? AccountPage;
  const main = useRef<HTMLElement>(null);
  // As a real page load would, so that the keyboard goes on from the new page's top.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [name, rest[0]]);
  return (
    <div class="shell">
      <header class="side">
        <Brand />
        <nav aria-label={t('Pages', '页面')}>
          {Object.entries(PAGES).map(([id, [words, icon]]) => (
            <a key={id} href={href(id)} aria-current={id === name ? 'page' : undefined}>
              <Icon of={icon} />
              {t(...words)}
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
            <span class="hidden">{t('Account: ', '账户：')}</span>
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
