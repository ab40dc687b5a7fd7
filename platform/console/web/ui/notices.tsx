import { CircleAlert, type IconNode } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import type { Fetched } from '../data.ts';
import { hintFor } from '../error-hints.ts';
import { language, strings } from '../preferences.ts';
import { Button } from './button.tsx';
import { Icon } from './icon.tsx';

/** `lead` says what failed, where the error alone would not. */
export function ErrorNotice({
  error,
  lead,
  children,
}: {
  error: unknown;
  lead?: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="problem" role="alert">
      <Icon of={CircleAlert} />
      <div>
        {lead}
        <ErrorWords error={error} />
      </div>
      {children}
    </div>
  );
}

export function ErrorWords({ error }: { error: unknown }): VNode {
  const { hint, cause } = hintFor(error);
  return (
    <>
      {hint}
      <Original text={cause} />
    </>
  );
}

/** Words of the platform's or a server's own, which are English. In another language they are there only on request. */
export function Original({ text }: { text: string }): VNode | null {
  if (!text) return null;
  const words = (
    <small lang="en" class="original">
      {text}
    </small>
  );
  if (language() === 'en') return words;
  return (
    <details class="original">
      <summary>{strings().common.originalWords}</summary>
      {words}
    </details>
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
