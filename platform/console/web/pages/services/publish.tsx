import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isKeyLike } from '../../../../../src/base/secret-names.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import type { Server } from '../../../../registry/store/servers.ts';
import type { Template } from '../../../../registry/store/template.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { Checkbox } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { type Address, isShared } from './endpoint.tsx';

export const SERVERS = '/mcp-store/servers';

/** Shows what everyone will be able to read, and publishes. Any param or header may be a key, so none is left readable. */
export function PublishForm({ server, onDone }: { server: Server; onDone(): void }): VNode {
  const instances = useApi<{ mcps: Instance[] }>('/mcps', { isFleeting: true });
  const { sse } = server.config_schema;
  return (
    <Loaded from={instances}>
      {({ mcps }) => {
        // One that was added by URL has its address only in its subscription.
        const { url, params, header } = sse.url
          ? sse
          : (mcps.find(({ mcp_id }) => mcp_id === server.id)?.config.sse ?? sse);
        return url ? (
          <Choice server={server} sse={{ ...sse, url, params, header }} onDone={onDone} />
        ) : (
          <p>{strings().publishing.needsUrl}</p>
        );
      }}
    </Loaded>
  );
}

function Choice({ server, sse, onDone }: { server: Server; sse: Template['sse']; onDone(): void }): VNode {
  const say = strings().publishing;
  const [blank, path] = [withBlankKeys(sse), `${SERVERS}/${server.id}`];
  const hasKeys = !blank || readableOf(blank) !== readableOf(sse);
  const [shares, setShares] = useState(hasKeys || isShared(sse));
  const publish = async (): Promise<void> => {
    const template = shares ? { ...sse, shared_key: true } : { ...sse, ...blank, type: 0, shared_key: false };
    await change('PUT', path, { is_private: false, config_schema: { sse: template } });
    await change('PUT', `${path}/publish`);
    onDone();
  };
  return (
    <Form verb={say.publish} onSubmit={publish}>
      {blank && (hasKeys || isShared(sse)) && (
        <Checkbox
          name="shared"
          label={say.shareKeys}
          hint={say.blankOtherwise}
          defaultChecked
          onChange={(event) => setShares(event.currentTarget.checked)}
        />
      )}
      {!blank && <p>{say.keyInUrl}</p>}
      <p>{shares ? say.sharedConsequence : say.publicConsequence}</p>
      <pre>{[server.name, server.desc, !shares && blank && readableOf(blank)].filter(Boolean).join('\n')}</pre>
    </Form>
  );
}

/** The address with every value left for its subscriber to fill in. Undefined if a key is in the URL's login or path. */
function withBlankKeys({ url: written, params, header }: Address): Address | undefined {
  const url = new URL(written);
  const bare = [...url.searchParams].flatMap(([name, value]) => (value ? [] : name));
  if (url.username || url.password || [...url.pathname.split('/'), ...bare].some(isKeyLike)) return undefined;
  const blanks = (names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, '']));
  return {
    url: url.search || url.hash ? `${url.origin}${url.pathname}` : written,
    params: blanks([...url.searchParams.keys(), ...Object.keys(params)]),
    header: blanks(Object.keys(header)),
  };
}

/** An address as a subscriber reads it, where it is not shared. */
export function readableOf({ url, params, header }: Address): string {
  return [
    url,
    ...[params, header].flatMap((part) => Object.entries(part).map(([name, value]) => `${name}: ${value}`)),
  ].join('\n');
}
