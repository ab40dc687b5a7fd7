import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { ApiError } from '../api.ts';
import { strings } from '../preferences.ts';
import { onSignal, toast } from '../signals.ts';
import { Button } from './button.tsx';
import { Form, type FormProps } from './form.tsx';
import { Values } from './values.ts';
import { controlsOf } from './wrong-field.ts';

interface Editing<Fields> {
  /** What the platform had when the user began, and what the form then read as. */
  base: Fields;
  untouched?: Fields;
  changes: Partial<Fields>;
}

/** They are kept in memory alone, as they may hold keys. So the browser asks before the page is left. */
const drafts = new Map<string, Editing<object>>();
addEventListener('beforeunload', (event) => drafts.size > 0 && event.preventDefault());
onSignal('user', () => drafts.clear());

interface EditFormProps<Fields> extends Pick<FormProps, 'verb' | 'look' | 'more'> {
  /** What the platform has, as last fetched. */
  saved: Fields;
  /** Fetches that anew. A thing that is not created yet has none. */
  latest?(): Promise<Fields>;
  /** Under this name, unsaved changes outlast the form. */
  draft?: string;
  read(values: Values): Fields;
  /** It may give words to show in the place of "Saved". */
  save(changes: Partial<Fields>, all: Fields): Promise<unknown>;
  onDone?(): void;
  children(shown: Fields): ComponentChildren;
}

/**
 * A form for something that is stored. It follows the platform until the user types, and saves only the fields that
 * they changed. If somebody else has changed one of those meanwhile, it says so, and only a second Save overwrites that.
 */
export function EditForm<Fields extends object>({
  saved,
  latest,
  draft,
  read,
  save,
  onDone,
  children,
  more,
  ...form
}: EditFormProps<Fields>): VNode {
  const [element, kept] = [useRef<HTMLFormElement>(null), drafts.get(draft ?? '') as Editing<Fields> | undefined];
  const editing = useRef<Editing<Fields>>(kept ?? { base: saved, changes: {} });
  const [{ shown, round }, setShown] = useState({ shown: { ...editing.current.base, ...kept?.changes }, round: 0 });
  const [isDirty, setDirty] = useState(kept !== undefined);
  const current = (): Fields => read(new Values(element.current as HTMLFormElement));

  const markDirty = (dirty: boolean): void => {
    setDirty(dirty);
    if (draft && dirty) drafts.set(draft, editing.current);
    else drafts.delete(draft ?? '');
  };
  const startFrom = (base: Fields): void => {
    editing.current = { base, changes: {} };
    markDirty(false);
    setShown((last) => ({ shown: base, round: last.round + 1 }));
  };
  useLayoutEffect(() => {
    editing.current.untouched ??= current();
  }, [round]);
  useEffect(() => {
    if (!isDirty && !isSame(saved, editing.current.base)) startFrom(saved);
  }, [JSON.stringify(saved)]);

  const noteEdit = (): void => {
    try {
      editing.current.changes = changesFrom(editing.current.untouched, current());
      markDirty(Object.keys(editing.current.changes).length > 0);
    } catch {
      // Half-typed JSON cannot be read. The draft keeps what could be.
      markDirty(true);
    }
  };
  const submit = async (values: Values): Promise<void> => {
    const all = read(values);
    const changes = changesFrom(editing.current.untouched, all);
    editing.current.changes = changes;
    if (latest) refuseConflicts(editing.current, changes, await latest(), element.current as HTMLFormElement);
    const words = !latest || Object.keys(changes).length > 0 ? await save(changes, all) : undefined;
    toast(typeof words === 'string' ? words : strings().common.saved);
    if (onDone || !latest) {
      markDirty(false);
      return onDone?.();
    }
    const base = await latest();
    const typedSince = changesFrom(all, { ...all, ...editing.current.untouched, ...editing.current.changes });
    // The fields are drawn anew, which also clears a key: the next save could send it to another URL.
    if (Object.keys(typedSince).length === 0) return startFrom(base);
    editing.current = { base, untouched: all, changes: typedSince };
    markDirty(true);
  };
  const discard = isDirty && (
    <>
      <Button look="quiet" onPress={async () => startFrom((await latest?.()) ?? saved)}>
        {strings().common.discard}
      </Button>
      <small>{strings().common.unsaved}</small>
    </>
  );
  return (
    <Form
      {...form}
      formRef={element}
      onEdit={noteEdit}
      onSubmit={submit}
      more={
        <>
          {more}
          {discard}
        </>
      }
    >
      <Fragment key={round}>{children(shown)}</Fragment>
    </Form>
  );
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function changesFrom<Fields extends object>(before: Fields | undefined, now: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(now).filter(([name, value]) => !isSame(value, before?.[name as keyof Fields])),
  ) as Partial<Fields>;
}

/** Throws for the first field that both sides changed, and differently. Having been told, the user may then overwrite it. */
function refuseConflicts<Fields extends object>(
  editing: Editing<Fields>,
  changes: Partial<Fields>,
  theirs: Fields,
  form: HTMLFormElement,
): void {
  const field = (Object.keys(changes) as (keyof Fields & string)[]).find(
    (name) => !isSame(theirs[name], editing.base[name]) && !isSame(theirs[name], changes[name]),
  );
  if (!field) return;
  editing.base = { ...editing.base, [field]: theirs[field] };
  const control = controlsOf(form).find(({ name }) => name === field);
  const option =
    control instanceof HTMLSelectElement && [...control.options].find(({ value }) => value === theirs[field]);
  const told = [option ? option.text : theirs[field]].flat().filter((value) => /string|number/.test(typeof value));
  throw new ApiError('conflict', '', {
    field,
    names: control?.type === 'checkbox' ? [] : told.map(String).filter(Boolean),
  });
}
