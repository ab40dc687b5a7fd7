import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isSecret } from '../../../../../src/base/secret-names.ts';
import type { Server } from '../../../../registry/store/servers.ts';
import { ApiError, request } from '../../api.ts';
import { change } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { naming } from '../../ui/dialog.tsx';
import { EditForm } from '../../ui/edit-form.tsx';
import { Checkbox, Input, NameInput, TextArea } from '../../ui/fields.tsx';
import { Warning } from '../../ui/form.tsx';
import type { Values } from '../../ui/values.ts';
import { type Address, EndpointFields, isShared, readEndpoint } from './endpoint.tsx';
import { readableOf, SERVERS } from './publish.tsx';

type Fields = Pick<Server, 'name' | 'tags' | 'desc' | 'content' | 'logo_url' | 'document_url'> & {
  address: Address & { shared_key: boolean };
};

const BLANK: Fields = {
  name: '',
  tags: [],
  desc: '',
  content: '',
  logo_url: '',
  document_url: '',
  address: { url: '', params: {}, header: {}, shared_key: false },
};

function fieldsOf({ name, tags, desc, content, logo_url, document_url, config_schema: { sse } }: Server): Fields {
  const address = { url: sse.url, params: sse.params, header: sse.header, shared_key: isShared(sse) };
  return { name, tags, desc, content, logo_url, document_url, address };
}

function read(values: Values): Fields {
  const texts = ['name', 'desc', 'content', 'logo_url', 'document_url'].map((name) => [name, values.text(name)]);
  return {
    ...Object.fromEntries(texts),
    tags: values.list('tags'),
    address: { ...readEndpoint(values), shared_key: values.has('shared') },
  };
}

function keepsKey(before: string, after: string): boolean {
  const query = new URLSearchParams(before.split('?')[1]);
  return [...query].some(
    ([name, value]) => value !== '' && isSecret(name, value) && after.includes(`${name}=${value}`),
  );
}

export function subscribersOf(server: Server): Promise<Server & { subscribers: string[] }> {
  return request('GET', `${SERVERS}/${server.id}`);
}

export function ServerForm({ server, admin, onDone }: { server?: Server; admin: boolean; onDone(): void }): VNode {
  const say = strings().publishing;
  const [warnedOf, setWarnedOf] = useState('');
  const save = async ({ address, ...changes }: Partial<Fields>, all: Fields): Promise<unknown> => {
    if (!server) return change('POST', SERVERS, { ...all, address: undefined, config_schema: { sse: all.address } });
    const { subscribers, status, config_schema } = await subscribersOf(server);
    // The platform would refuse this, so do not first ask whether to go ahead.
    if (address && isShared(config_schema.sse) && !address.shared_key && keepsKey(config_schema.sse.url, address.url))
      throw new ApiError('key_in_url', '', { field: 'url' });
    const isExposed = status === 'published' && address && !address.shared_key;
    if (address && (subscribers.length > 0 || isExposed) && warnedOf !== JSON.stringify(address)) {
      setWarnedOf(JSON.stringify(address));
      const affected = naming((names) => say.movesSubscribers(subscribers.length, names), subscribers);
      throw new Warning([affected, isExposed ? `${say.publicConsequence}\n${readableOf(address)}` : '', say.saveAgain]);
    }
    const template = address && { sse: { ...config_schema.sse, ...address, type: 0 } };
    // Only an admin's server may be public, and its owner's role may have changed.
    return change('PUT', `${SERVERS}/${server.id}`, { ...changes, is_private: !admin, config_schema: template });
  };
  return (
    <EditForm
      saved={server ? fieldsOf(server) : BLANK}
      latest={server && (async () => fieldsOf(await subscribersOf(server)))}
      draft={`server/${server?.id}`}
      {...{ read, save, onDone }}
    >
      {(shown) => (
        <>
          <div class="columns">
            <NameInput defaultValue={shown.name} />
            <Input label={say.tags} name="tags" defaultValue={shown.tags.join(', ')} />
          </div>
          <TextArea rows={2} label={say.summary} name="desc" defaultValue={shown.desc} />
          <TextArea label={say.description} name="content" defaultValue={shown.content} />
          <div class="columns">
            <Input label={say.logoUrl} name="logo_url" type="url" defaultValue={shown.logo_url} />
            <Input label={say.documentUrl} name="document_url" type="url" defaultValue={shown.document_url} />
          </div>
          <EndpointFields endpoint={shown.address} mayBeBlank={server?.config_schema.sse.url === ''} />
          {admin && (
            <Checkbox
              name="shared"
              label={say.shareKeys}
              hint={say.shareKeysHint}
              defaultChecked={shown.address.shared_key}
            />
          )}
        </>
      )}
    </EditForm>
  );
}
