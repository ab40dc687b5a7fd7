import type { VNode } from 'preact';
import type { Instance } from '../../../../registry/instances/instances.ts';
import type { Server } from '../../../../registry/store/servers.ts';
import { ApiError } from '../../api.ts';
import { cache, change, OFTEN_MS, useApi } from '../../data.ts';
import { dateAndTime } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { Badge, ErrorNotice, Loaded } from '../../ui/notices.tsx';
import { Page, Section, Tabs } from '../../ui/page.tsx';
import { aboutOf, shownName } from '../store/listing.tsx';
import { InstanceSettings } from './instance-settings.tsx';
import { Prompts, Resources } from './resources.tsx';
import { ServerSignIn } from './sign-in.tsx';
import { Tools } from './tools.tsx';

export function needsSignIn(state: Instance['sign_in'] | undefined): state is 'needed' | 'expired' {
  return state === 'needed' || state === 'expired';
}

export function statusError({ status: { last_error } }: Instance): ApiError {
  return new ApiError(last_error?.reason ?? 'fetch_tools_failed', last_error?.message);
}

export function StatusBadge({ instance: { mcp_id, status, sign_in } }: { instance: Instance }): VNode {
  if (needsSignIn(sign_in)) return <Badge tone="warn">{strings().oauth[sign_in]}</Badge>;
  if (status.state === 'ok') return <Badge tone="good">{strings().services.working}</Badge>;
  return status.state === 'error' ? (
    <Badge tone="bad">{strings().services.failing}</Badge>
  ) : (
    <Badge>{mcp_id === 'linx-local' ? strings().services.nothingConnected : strings().services.untried}</Badge>
  );
}

export function InstancePage({ id, tab }: { id: string; tab: string | undefined }): VNode {
  const found = useApi<Instance>(`/mcps/${id}`, { everyMs: OFTEN_MS });
  const { data } = found;
  const error = data?.status.last_error;
  // The sign-in's own section says that.
  const isFailing = data?.status.state === 'error' && error && !(data.sign_in && error.reason === 'needs_sign_in');
  const isLockedOut = needsSignIn(data?.sign_in) && data.status.state === 'error';
  return (
    <Page
      title={shownName(data?.name ?? strings().common.service)}
      about={
        data && (
          <>
            <StatusBadge instance={data} /> {aboutOf(data)}
          </>
        )
      }
      back={['services', strings().services.title]}
    >
      {data && <ServerSignIn instance={data} />}
      {data && <RefusedFuncs instance={data} />}
      {isFailing && data.server_moved_at && <Moved instance={data} at={data.server_moved_at} />}
      {isFailing && tab === 'settings' && (
        <ErrorNotice error={statusError(data)} lead={strings().services.lastError(dateAndTime(error.at))} />
      )}
      {isFailing && tab !== 'settings' && !data.is_shared && (
        <a href={href('services', id, 'settings')}>{strings().services.checkEndpoint}</a>
      )}
      <Loaded from={found}>
        {(instance) => (
          <Tabs
            base={['services', id]}
            current={tab}
            tabs={[
              ['tools', strings().common.tools, isLockedOut ? null : <Tools key="tools" of={instance} />],
              ['resources', strings().services.resources, <Resources key="resources" id={id} />],
              ['prompts', strings().services.prompts, <Prompts key="prompts" id={id} />],
              ['settings', strings().common.settings, <InstanceSettings key="settings" instance={instance} />],
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}

/** For a subscription that fails, and whose publisher has changed its server. */
function Moved({ instance: { id, mcp_id, is_shared, config }, at }: { instance: Instance; at: string }): VNode {
  const say = strings().services;
  const url = useApi<Server>(`/mcp-store/public/servers/${mcp_id}`).data?.config_schema.sse.url;
  const follow = async (): Promise<void> => {
    await change('PUT', `/mcps/${id}`, { config: { sse: { ...config.sse, url } } });
    await cache.invalidateQueries();
  };
  const isElsewhere = !is_shared && url && url !== config.sse.url;
  return (
    <Section
      title={say.moved(dateAndTime(at))}
      about={isElsewhere ? say.movedTo(url) : is_shared ? say.askPublisher : say.seeStorePage}
      actions={isElsewhere && <Button onPress={follow}>{say.useNewUrl}</Button>}
    />
  );
}

function RefusedFuncs({ instance: { id, allowed_funcs, refused_funcs } }: { instance: Instance }): VNode | null {
  if (refused_funcs.length === 0) return null;
  const say = strings().services;
  const buttons = refused_funcs.map((name) => (
    <Button
      key={name}
      onPress={() => change('PUT', `/mcps/${id}`, { allowed_funcs: [...(allowed_funcs ?? []), name] })}
    >
      {say.allowFunc(name)}
    </Button>
  ));
  return <Section title={say.refusedFuncs} about={say.refusedFuncsAbout} actions={buttons} />;
}
