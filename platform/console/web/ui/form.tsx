import { type ComponentChildren, createContext, type RefObject, type VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { strings } from '../preferences.ts';
import { toastError } from '../signals.ts';
import { ErrorNotice } from './notices.tsx';
import { Values } from './values.ts';
import { checkFields, fieldOf, wrongControl } from './wrong-field.ts';

/** Thrown by a form that must first tell what saving would do. */
export class Warning extends Error {
  constructor(sentences: string[]) {
    super(sentences.filter(Boolean).join('\n'));
  }
}

interface Wrong {
  error?: unknown;
  /** The field that shows the error. With none, the form does. */
  field?: string;
}

/** What the fields and buttons in a form know of it. */
export const FormContext = createContext<Wrong & { form?: RefObject<HTMLFormElement | null> }>({});

export interface FormProps {
  verb?: string;
  look?: 'primary' | 'danger' | 'plain';
  /** The fields and the button share a line. */
  inline?: boolean;
  /** Empty the form after a success, unless the user has typed on. */
  resets?: boolean;
  /** For a form whose one field is `text`: it is emptied at once for the next entry, and entries are sent in order. */
  queues?: boolean;
  /** More buttons. */
  more?: ComponentChildren;
  children?: ComponentChildren;
  formRef?: RefObject<HTMLFormElement | null>;
  onEdit?(): void;
  /** `closed` aborts if the form leaves the page first. */
  onSubmit(values: Values, closed: AbortSignal): Promise<unknown>;
}

/** If `onSubmit` fails, the form keeps what was typed, and shows how to fix the error, at its field if it has one. */
export function Form({
  verb,
  look = 'primary',
  inline,
  resets,
  queues,
  more,
  children,
  formRef,
  onEdit,
  onSubmit,
}: FormProps): VNode {
  const ownRef = useRef<HTMLFormElement>(null);
  const [element, running] = [formRef ?? ownRef, useRef<AbortController | undefined>(undefined)];
  const [state, setState] = useState<Wrong & { isBusy?: boolean }>({});
  useEffect(() => () => running.current?.abort(), []);
  const lastEntry = useRef(Promise.resolve());
  const show = (form: HTMLFormElement, error: unknown): void => {
    const control = wrongControl(form, error);
    control?.closest('details')?.setAttribute('open', '');
    control?.focus();
    setState({ error, field: control && fieldOf(control) });
  };
  const submit = async (form: HTMLFormElement): Promise<void> => {
    running.current = new AbortController();
    const [{ signal }, values] = [running.current, new Values(form)];
    setState({ isBusy: true });
    try {
      checkFields(form);
      await onSubmit(values, signal);
      if (resets && values.equals(new Values(form))) form.reset();
      setState({});
    } catch (error) {
      // The user has gone on, and must still hear that it was not done.
      if (signal.aborted && error !== signal.reason) toastError(error);
      show(form, error);
    }
    running.current = undefined;
  };
  const enqueue = async (form: HTMLFormElement): Promise<void> => {
    const [values, field] = [new Values(form), form.elements.namedItem('text') as HTMLInputElement];
    checkFields(form);
    form.reset();
    setState({});
    const giveBack = (error: unknown): void => {
      field.value = `${values.raw('text')} ${field.value}`.trimEnd();
      if (form.isConnected) show(form, error);
      else toastError(error);
    };
    lastEntry.current = lastEntry.current
      .then(() => onSubmit(values, new AbortController().signal))
      .then(() => {}, giveBack);
  };
  return (
    <form
      ref={element}
      noValidate
      class={inline ? 'form inline' : 'form'}
      onInput={onEdit}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        const form = event.currentTarget;
        if (queues) enqueue(form).catch((error) => show(form, error));
        else if (!running.current) void submit(form);
      }}
    >
      <FormContext.Provider value={{ ...state, form: element }}>
        {children}
        {state.error instanceof Warning ? (
          <p class="warning" role="alert">
            {state.error.message}
          </p>
        ) : (
          state.error !== undefined && !state.field && <ErrorNotice error={state.error} />
        )}
        <div class="row actions">
          <button type="submit" class={`button ${look === 'danger' ? 'danger solid' : look}`} aria-busy={state.isBusy}>
            {verb ?? strings().common.save}
          </button>
          {more}
        </div>
      </FormContext.Provider>
    </form>
  );
}
