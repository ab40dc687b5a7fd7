import { ListChecks, Pencil, Plus, X } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Item, List } from '../../../services/schedule/lists.ts';
import { change, OFTEN_MS, useApi } from '../data.ts';
import { strings } from '../preferences.ts';
import { go } from '../router.ts';
import { toastError } from '../signals.ts';
import { Button } from '../ui/button.tsx';
import { DeleteButton, DialogButton } from '../ui/dialog.tsx';
import { Input, NameInput } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Empty, Loaded } from '../ui/notices.tsx';
import { Page, type PageProps, Section, Tabs } from '../ui/page.tsx';
import { RenameForm } from '../ui/rename-form.tsx';

const MAX_ITEM = 500;

export function ListsPage({ path: [id] }: PageProps): VNode {
  // Somebody at home may add to the list while it is open in a shop.
  const found = useApi<{ lists: List[] }>('/lists', { everyMs: OFTEN_MS });
  const create = async (name: string): Promise<void> =>
    go('lists', (await change<List>('POST', '/lists', { name })).id);
  const add = (
    <DialogButton
      icon={Plus}
      title={strings().lists.newList}
      content={(close) => (
        <Form verb={strings().common.create} onSubmit={(values) => create(values.text('name')).then(close)}>
          <NameInput />
        </Form>
      )}
    >
      {strings().lists.newList}
    </DialogButton>
  );
  return (
    <Page title={strings().common.lists} actions={add}>
      <Loaded from={found}>
        {({ lists }) =>
          lists.length === 0 ? (
            <Empty icon={ListChecks} title={strings().lists.none}>
              {strings().lists.noneHint}
            </Empty>
          ) : (
            <Tabs
              base={['lists']}
              current={id}
              tabs={lists.map((list) => [list.id, list.name, <OneList key={list.id} list={list} />])}
            />
          )
        }
      </Loaded>
    </Page>
  );
}

function OneList({ list: { id, name, items } }: { list: List }): VNode {
  const path = `/lists/${id}`;
  const actions = (
    <>
      <DialogButton
        look="quiet"
        icon={Pencil}
        label={strings().lists.rename}
        title={strings().lists.rename}
        content={(close) => <RenameForm {...{ path, name }} onDone={close} />}
      />
      <DeleteButton name={name} warning={strings().lists.deleteWarning} onConfirm={() => change('DELETE', path)} />
    </>
  );
  return (
    <Section title={name} actions={actions}>
      <Form
        inline
        queues
        verb={strings().common.add}
        onSubmit={(values) => change('POST', `${path}/items`, { text: values.text('text') })}
      >
        <Input
          bare
          label={strings().lists.newItem}
          placeholder={strings().lists.newItem}
          name="text"
          maxLength={MAX_ITEM}
          required
        />
      </Form>
      {items.length === 0 && <p class="muted">{strings().lists.empty}</p>}
      <ul class="list ticks">
        {items.map((item) => (
          <Row key={item.id} item={item} path={`${path}/items/${item.id}`} />
        ))}
      </ul>
      {items.some(({ done }) => done) && (
        <div class="row">
          <Button onPress={() => change('POST', `${path}/clear-done`)}>{strings().lists.clearDone}</Button>
        </div>
      )}
    </Section>
  );
}

/** A ticked item keeps its place, so that the next tap cannot land on another. */
function Row({ item: { text, done }, path }: { item: Item; path: string }): VNode {
  // A shop's signal is slow, so a tick shows at once. It holds until the platform tells a change, or the request fails.
  const [tapped, setTapped] = useState<{ from: boolean; to: boolean } | undefined>(undefined);
  if (tapped && tapped.from !== done) setTapped(undefined);
  const tick = (to: boolean): void => {
    setTapped({ from: done, to });
    change('PUT', path, { done: to }).catch((error) => {
      setTapped(undefined);
      toastError(error);
    });
  };
  return (
    <li>
      <label class="checkbox">
        <input type="checkbox" checked={tapped?.to ?? done} onChange={(event) => tick(event.currentTarget.checked)} />
        <span>{text}</span>
      </label>
      <Button look="quiet" icon={X} label={strings().common.deleteNamed(text)} onPress={() => change('DELETE', path)} />
    </li>
  );
}
