import { Plug } from 'lucide';
import type { VNode } from 'preact';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { SELDOM_MS, useApi } from '../../data.ts';
import { hintFor } from '../../error-hints.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Page, type PageProps, Tabs } from '../../ui/page.tsx';
import { aboutOf, isBuiltIn, Logo, shownName } from '../store/listing.tsx';
import { AddByUrl } from './add-by-url.tsx';
import { InstancePage, needsSignIn, StatusBadge, statusError } from './instance.tsx';
import { LocalServers } from './local-servers.tsx';
import { Publishing } from './publishing.tsx';

export function ServicesPage({ account, path: [first, tab] }: PageProps): VNode {
  const tabs: Parameters<typeof Tabs>[0]['tabs'] = [
    ['subscribed', strings().services.subscribed, <Subscribed key="subscribed" />],
    ['local', strings().services.localServers, <LocalServers key="local" />],
    [
      'own',
      account.admin ? strings().services.publishing : strings().services.myServers,
      <Publishing key="own" admin={account.admin} />,
    ],
  ];
  if (first && !tabs.some(([id]) => id === first)) return <InstancePage key={first} id={first} tab={tab} />;
  return (
    <Page title={strings().services.title} actions={<AddByUrl />}>
      <Tabs base={['services']} current={first} tabs={tabs} />
    </Page>
  );
}

function Subscribed(): VNode {
  const instances = useApi<{ mcps: Instance[] }>('/mcps', { everyMs: SELDOM_MS });
  return (
    <Loaded from={instances}>
      {({ mcps }) =>
        mcps.length === 0 ? (
          <Empty icon={Plug} title={strings().common.noServices}>
            <a href={href('store')}>{strings().services.emptyHint}</a>
          </Empty>
        ) : (
          <ul class="list card">
            {mcps
              .toSorted((a, b) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)))
              .map((instance) => (
                <Item
                  key={instance.id}
                  lead={<Logo of={instance} />}
                  title={
                    <a class="whole-row" href={href('services', instance.id)}>
                      {shownName(instance.name)}
                    </a>
                  }
                  about={
                    <span class="clamp">
                      {instance.status.state === 'error' && !needsSignIn(instance.sign_in)
                        ? hintFor(statusError(instance)).hint
                        : aboutOf(instance)}
                    </span>
                  }
                >
                  <StatusBadge instance={instance} />
                </Item>
              ))}
          </ul>
        )
      }
    </Loaded>
  );
}
