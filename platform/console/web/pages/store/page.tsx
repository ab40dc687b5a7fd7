import { SearchX } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Instance } from '../../../../registry/instances/instances.ts';
import type { Server } from '../../../../registry/store/servers.ts';
import { query } from '../../api.ts';
import { useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Page, type PageProps, Pager } from '../../ui/page.tsx';
import { SearchBox } from '../../ui/search.tsx';
import { AddByUrl } from '../services/add-by-url.tsx';
import { ServerPage } from './detail.tsx';
import { aboutOf, Logo, shownName, shownTags } from './listing.tsx';

const [PAGE_SIZE, MAX_TAGS] = [24, 16];

export function StorePage({ path: [id, scope] }: PageProps): VNode {
  return id ? <ServerPage key={id} id={id} isOwn={scope === 'own'} /> : <ServerList />;
}

function ServerList(): VNode {
  const [filter, setFilter] = useState({ q: '', tag: '', page: 1 });
  const found = useApi<{ servers: Server[]; total: number }>(
    `/mcp-store/public/servers${query({ ...filter, page_size: PAGE_SIZE })}`,
  );
  const instances = useApi<{ mcps: Instance[] }>('/mcps').data?.mcps ?? [];
  const tags = shownTags([filter.tag, ...(found.data?.servers.flatMap((server) => server.tags) ?? [])].filter(Boolean));
  return (
    <Page title={strings().common.store} about={strings().store.about} actions={<AddByUrl />}>
      <SearchBox label={strings().store.search} onSearch={(q) => setFilter((last) => ({ ...last, q, page: 1 }))} />
      <div class="row chips">
        {tags.slice(0, MAX_TAGS).map(([name, tag]) => (
          <Button
            key={tag}
            pressed={tag === filter.tag}
            onPress={() => setFilter({ ...filter, page: 1, tag: tag === filter.tag ? '' : tag })}
          >
            {name}
          </Button>
        ))}
      </div>
      <Loaded from={found}>
        {({ servers, total }) => (
          <>
            {servers.length === 0 && (
              <Empty icon={SearchX} title={strings().common.noMatches}>
                <p>{strings().store.noMatchesHint}</p>
              </Empty>
            )}
            <div class="grid">
              {servers.map((server) => (
                <a key={server.id} class="card tile" href={href('store', server.id)}>
                  <div class="row">
                    <Logo of={server} />
                    <h2 class="clip">{shownName(server.name)}</h2>
                    {instances.some(({ mcp_id }) => mcp_id === server.id) && (
                      <Badge tone="good">{strings().store.added}</Badge>
                    )}
                  </div>
                  <p class="clamp muted">{aboutOf(server)}</p>
                </a>
              ))}
            </div>
            <Pager
              page={filter.page}
              pages={Math.ceil(total / PAGE_SIZE)}
              onPage={(page) => setFilter({ ...filter, page })}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
