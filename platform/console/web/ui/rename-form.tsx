import type { VNode } from 'preact';
import { request } from '../api.ts';
import { change } from '../data.ts';
import { EditForm } from './edit-form.tsx';
import { NameInput } from './fields.tsx';

/** Renames what the API has at `path`. */
export function RenameForm({ path, name, onDone }: { path: string; name: string; onDone(): void }): VNode {
  return (
    <EditForm
      saved={{ name }}
      latest={async () => ({ name: (await request<{ name: string }>('GET', path)).name || name })}
      read={(values) => ({ name: values.text('name') })}
      save={(changes) => change('PUT', path, changes)}
      onDone={onDone}
    >
      {(shown) => <NameInput defaultValue={shown.name} />}
    </EditForm>
  );
}
