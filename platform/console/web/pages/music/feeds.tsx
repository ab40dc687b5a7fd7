import { Download, Upload } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Feed } from '../../../../services/news/feeds.ts';
import type { Imported } from '../../../../services/news/opml.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton, DialogButton } from '../../ui/dialog.tsx';
import { Input, NameInput } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Badge, Loaded, Original } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';

export function Feeds(): VNode {
  const say = strings().music;
  const found = useApi<{ feeds: Feed[] }>('/feeds');
  const actions = (
    <>
      <DialogButton icon={Upload} title={say.importOpml} content={() => <Import />}>
        {say.importOpml}
      </DialogButton>
      <Button icon={Download} disabled={!found.data?.feeds[0]} onPress={download}>
        {say.exportOpml}
      </Button>
    </>
  );
  return (
    <Section title={say.feeds} about={say.feedsAbout} actions={actions}>
      <Loaded from={found}>
        {({ feeds }) => (
          <ul class="list">
            {feeds.map(({ id, name, url, podcast }) => {
              // The rest of a private feed's URL is its key.
              const { host } = new URL(url);
              return (
                <Item key={id} title={name} about={host}>
                  {podcast && <Badge>{say.podcast}</Badge>}
                  <DeleteButton name={name} warning={host} onConfirm={() => change('DELETE', `/feeds/${id}`)} />
                </Item>
              );
            })}
          </ul>
        )}
      </Loaded>
      <Form
        inline
        resets
        verb={strings().common.add}
        onSubmit={(values) => change('POST', '/feeds', { name: values.text('name'), url: values.text('url') })}
      >
        <NameInput />
        <Input label={say.feedUrl} name="url" type="url" required />
      </Form>
    </Section>
  );
}

function Import(): VNode {
  const say = strings().music;
  const [result, setResult] = useState<Imported | undefined>(undefined);
  const send = async (values: Values): Promise<void> => {
    setResult(await change<Imported>('POST', '/feeds/opml', { opml: await values.file('opml').text() }));
  };
  return (
    <Form verb={say.importOpml} onSubmit={send}>
      <Input label={say.opmlFile} name="opml" type="file" required />
      {result && <p role="status">{say.imported(result.added.length, result.skipped.length)}</p>}
      {result?.skipped[0] && (
        <ul class="list">
          {result.skipped.map(({ name, reason }, at) => (
            <Item key={`${name} ${String(at)}`} title={name} about={<Original text={reason} />} />
          ))}
        </ul>
      )}
    </Form>
  );
}

async function download(): Promise<void> {
  const { opml } = await request<{ opml: string }>('GET', '/feeds/opml');
  const href = URL.createObjectURL(new Blob([opml], { type: 'text/x-opml' }));
  Object.assign(document.createElement('a'), { href, download: 'linxbox.opml' }).click();
  URL.revokeObjectURL(href);
}
