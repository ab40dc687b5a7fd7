import type { VNode } from 'preact';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { change, OFTEN_MS, useApi } from '../../api.ts';
import { dateAndTime } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Page, Section, Tabs } from '../../ui/page.tsx';
import { aboutOf, shownName } from '../store/listing.tsx';
import { InstanceSettings } from './instance-settings.tsx';
import { Prompts, Resources } from './resources.tsx';
import { ServerSignIn } from './sign-in.tsx';
import { Tools } from './tools.tsx';

export function needsSignIn(state: Instance['sign_in'] | undefined): state is 'needed' | 'expired' {
  return state === 'needed' || state === 'expired';
}

export function StatusBadge({ instance: { status, sign_in } }: { instance: Instance }): VNode {
  if (needsSignIn(sign_in)) return <Badge tone="warn">{strings().oauth[sign_in]}</Badge>;
  if (status.state === 'ok') return <Badge tone="good">{strings().services.working}</Badge>;
  return status.state === 'error' ? (
    <Badge tone="bad">{strings().services.failing}</Badge>
  ) : (
    <Badge>{strings().services.untried}</Badge>
  );
}

export function InstancePage({ id, tab }: { id: string; tab: string | undefined }): VNode {
  const found = useApi<Instance>(`/mcps/${id}`, { everyMs: OFTEN_MS });
  const { data } = found;
  const error = data?.status.last_error;
  // The sign-in's own section says this, in the user's language.
  const isSignInError = Boolean(data?.sign_in) && error?.message.includes('Press Sign in');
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
      {error && !isSignInError && (
        <small>
          {strings().services.lastError(dateAndTime(error.at))}
          {error.message}
          {data.status.state === 'error' && (
            <a class="spaced" href={href('services', id, 'settings')}>
              {strings().services.checkEndpoint}
            </a>
          )}
        </small>
      )}
      <Loaded from={found}>
        {(instance) => (
          <Tabs
            base={['services', id]}
            current={tab}
            tabs={[
              ['tools', strings().common.tools, isLockedOut ? null : <Tools key="tools" id={id} />],
              ['resources', strings().services.resources, <Resources key="resources" id={id} />],
              ['prompts', strings().services.prompts, <Prompts key="prompts" id={id} />],
              [
                'settings',
                strings().common.settings,
                <InstanceSettings key={String(instance.allowed_funcs)} instance={instance} />,
              ],
            ]}
          />
        )}
      </Loaded>
    </Page>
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
