import { Cable } from 'lucide';
import type { VNode } from 'preact';
import { change, OFTEN_MS, useApi } from '../../data.ts';
import { dateAndTime } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { DeviceCommand } from '../../ui/device-command.tsx';
import { ConfirmButton, naming } from '../../ui/dialog.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';

export function LocalServers(): VNode {
  const endpoint = useApi<{ wss_endpoint: string; expires_at: string }>('/mcpproxy/token');
  const pipes = useApi<{ pipes: { name: string; device_id: string | null; connected_at: string }[] }>(
    '/mcpproxy/pipes',
    { everyMs: OFTEN_MS },
  );
  const revoke = (
    <ConfirmButton
      question={strings().services.replaceEndpointQuestion}
      warning={strings().services.replaceEndpointWarning}
      affected={async () => [
        naming(strings().services.cutsOffPipes, pipes.data?.pipes.filter(({ device_id }) => !device_id) ?? []),
      ]}
      verb={strings().services.replace}
      onConfirm={() => change('DELETE', '/mcpproxy/token')}
    >
      {strings().services.replaceEndpoint}
    </ConfirmButton>
  );
  const about = (
    <>
      {strings().services.pipesAboutStart}
      <a href={href('store', 'linx-local')}>{strings().services.localServers}</a>
      {strings().services.pipesAboutEnd}
    </>
  );
  return (
    <>
      <Section title={strings().services.connectServer} about={strings().services.connectServerAbout} actions={revoke}>
        <Loaded from={endpoint}>
          {({ wss_endpoint, expires_at }) => (
            <>
              <DeviceCommand words={`pipe --url '${wss_endpoint.replaceAll("'", '%27')}' -- python3 my_server.py`} />
              <small>{strings().services.endpointAbout(dateAndTime(expires_at))}</small>
              <Copyable text={wss_endpoint} />
            </>
          )}
        </Loaded>
      </Section>
      <Section title={strings().services.pipes} about={about}>
        <Loaded from={pipes}>
          {({ pipes }) =>
            pipes.length === 0 ? (
              <Empty icon={Cable} title={strings().services.noPipes}>
                <p>{strings().services.noPipesHint}</p>
              </Empty>
            ) : (
              <ul class="list">
                {pipes.map(({ name, device_id, connected_at }) => (
                  <Item
                    key={name + connected_at}
                    title={name}
                    about={strings().services.connectedSince(dateAndTime(connected_at))}
                  >
                    {device_id && <Badge>{strings().services.onlyFor(device_id)}</Badge>}
                  </Item>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}
