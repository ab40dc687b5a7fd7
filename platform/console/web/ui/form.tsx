import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { strings } from '../preferences.ts';
import { ErrorNotice } from './notices.tsx';

/** What a form held when it was sent. */
export class Values {
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#data = new FormData(form);
  }

  /** Exactly as typed. */
  raw(name: string): string {
    return String(this.#data.get(name) ?? '');
  }

  text(name: string): string {
    return this.raw(name).trim();
  }

  all(name: string): string[] {
    return this.#data.getAll(name).map((value) => String(value).trim());
  }

  /** Items that were typed between commas. */
  list(name: string): string[] {
    return this.text(name)
      .split(/[,，、]/)
      .map((item) => item.trim())
      .filter(Boolean);
  }

  file(name: string): File {
    return this.#data.get(name) as File;
  }

  has(name: string): boolean {
    return this.#data.has(name);
  }
}

interface FormProps {
  verb?: string;
  look?: 'primary' | 'danger' | 'plain';
  /** The fields and the button share a line. */
  inline?: boolean;
  /** Empty the form after a success. */
  resets?: boolean;
  /** More buttons. */
  more?: ComponentChildren;
  children?: ComponentChildren;
  onSubmit(values: Values): Promise<unknown>;
}

/** If `onSubmit` fails, the form keeps what was typed, and shows how to fix the error. */
export function Form({ verb, look = 'primary', inline, resets, more, children, onSubmit }: FormProps): VNode {
  const [state, setState] = useState<{ isBusy?: boolean; error?: unknown }>({});
  const submit = async (form: HTMLFormElement): Promise<void> => {
    setState({ isBusy: true });
    try {
      await onSubmit(new Values(form));
      if (resets) form.reset();
      // Clear API keys, or the next save could send one to a different URL.
      for (const secret of form.querySelectorAll<HTMLInputElement>('[name=key]')) secret.value = '';
      setState({});
    } catch (error) {
      setState({ error });
    }
  };
  return (
    <form
      class={inline ? 'form inline' : 'form'}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!state.isBusy) void submit(event.currentTarget);
      }}
    >
      {children}
      {state.error !== undefined && <ErrorNotice error={state.error} />}
      <div class="row actions">
        <button type="submit" class={`button ${look === 'danger' ? 'danger solid' : look}`} aria-busy={state.isBusy}>
          {verb ?? strings().common.save}
        </button>
        {more}
      </div>
    </form>
  );
}

interface Labelled {
  label: string;
  name: string;
  hint?: string;
  /** Only a screen reader gets the label. */
  bare?: boolean;
}
type Control = { id: string; name: string; 'aria-describedby'?: string };

function Field({ label, name, hint, bare, control }: Labelled & { control(props: Control): VNode }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={bare ? 'hidden' : undefined}>
        {label}
      </label>
      {control({ id, name, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({ label, name, hint, bare, ...input }: Labelled & InputHTMLAttributes<HTMLInputElement>): VNode {
  return (
    <Field {...{ label, name, hint, bare }} control={(props) => <input autocomplete="off" {...input} {...props} />} />
  );
}

interface AreaProps extends Labelled {
  defaultValue?: string;
  placeholder?: string;
  rows?: number;
}

export function TextArea({ defaultValue, placeholder, rows = 3, ...labelled }: AreaProps): VNode {
  return <Field {...labelled} control={(props) => <textarea {...{ defaultValue, placeholder, rows }} {...props} />} />;
}

interface SelectProps extends Labelled {
  options: [value: string, text: string][];
  initial?: string;
  onPick?(value: string): void;
}

export function Select({ options, initial, onPick, ...labelled }: SelectProps): VNode {
  const [picked, setPicked] = useState(initial);
  const pick = (value: string): void => {
    setPicked(value);
    onPick?.(value);
  };
  const value = options.some(([option]) => option === picked) ? picked : options[0]?.[0];
  return (
    <Field
      {...labelled}
      control={(props) => (
        <select {...props} value={value} onChange={(event) => pick(event.currentTarget.value)}>
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    />
  );
}

export function Checkbox({
  label,
  hint,
  ...input
}: Labelled & Pick<InputHTMLAttributes<HTMLInputElement>, 'value' | 'defaultChecked'>): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" {...input} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
