import { CircleAlert, type IconNode } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import type { Fetched } from '../api.ts';
import { hintFor } from '../error-hints.ts';
import { strings } from '../preferences.ts';
import { Button } from './button.tsx';
import { Icon } from './icon.tsx';

export function ErrorNotice({ error, children }: { error: unknown; children?: ComponentChildren }): VNode {
  const { hint, cause } = hintFor(error);
  return (
    <div class="problem" role="alert">
      <Icon of={CircleAlert} />
      <div>
        {hint}
        {cause && <small lang="en">{cause}</small>}
      </div>
      {children}
    </div>
  );
}

/** Stands in for an empty list. Its children say what to do next. */
export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconNode;
  title: string;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Icon of={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Loaded<Data>({
  from,
  children,
}: {
  from: Fetched<Data>;
  children(data: Data): ComponentChildren;
}): VNode {
  const { data, error, reload } = from;
  return (
    <>
      {error !== undefined && (
        <ErrorNotice error={error}>
          <Button onPress={reload}>{strings().common.retry}</Button>
        </ErrorNotice>
      )}
      {data !== undefined && children(data)}
      {data === undefined && error === undefined && <p class="loading">{strings().common.loading}</p>}
    </>
  );
}

export function Badge({ tone, children }: { tone?: 'good' | 'bad' | 'warn'; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone ?? ''}`}>{children}</span>;
}
