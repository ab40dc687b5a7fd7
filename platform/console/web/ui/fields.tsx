import type { InputHTMLAttributes, VNode } from 'preact';
import { useContext, useId, useState } from 'preact/hooks';
import { MAX_NAME } from '../limits.ts';
import { strings } from '../preferences.ts';
import { FormContext } from './form.tsx';
import { ErrorWords } from './notices.tsx';

/** The form's error, if it is about this field. */
export function FieldError({ name, id }: { name: string; id?: string }): VNode | null {
  const { field, error } = useContext(FormContext);
  if (field !== name) return null;
  return (
    <div class="wrong" role="alert" id={id}>
      <ErrorWords error={error} />
    </div>
  );
}

interface Labelled {
  label: string;
  name: string;
  hint?: string;
  /** Only a screen reader gets the label. */
  bare?: boolean;
}
type Control = { id: string; name: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean };

function Field({ label, name, hint, bare, control }: Labelled & { control(props: Control): VNode }): VNode {
  const [id, isWrong] = [useId(), useContext(FormContext).field === name];
  const describedBy = [hint && `${id}-hint`, isWrong && `${id}-error`].filter(Boolean).join(' ') || undefined;
  return (
    <div class="field">
      <label for={id} class={bare ? 'hidden' : undefined}>
        {label}
      </label>
      {control({ id, name, 'aria-describedby': describedBy, 'aria-invalid': isWrong || undefined })}
      <FieldError name={name} id={`${id}-error`} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({ label, name, hint, bare, ...input }: Labelled & InputHTMLAttributes<HTMLInputElement>): VNode {
  return (
    <Field {...{ label, name, hint, bare }} control={(props) => <input autocomplete="off" {...input} {...props} />} />
  );
}

/** The field `name`, which must be filled in. */
export function NameInput({ defaultValue }: { defaultValue?: string }): VNode {
  return <Input label={strings().common.name} name="name" defaultValue={defaultValue} maxLength={MAX_NAME} required />;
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
  /** Options with the same `group` are shown under that heading. */
  options: [value: string, text: string, group?: string][];
  initial?: string;
  /** Given in the place of `initial`, the parent holds the choice. */
  value?: string;
  onPick?(value: string): void;
}

export function Select({ options, initial, value: held, onPick, ...labelled }: SelectProps): VNode {
  const [picked, setPicked] = useState(initial);
  const pick = (value: string): void => {
    setPicked(value);
    onPick?.(value);
  };
  const value = held ?? (options.some(([option]) => option === picked) ? picked : options[0]?.[0]);
  const optionsIn = (label: string | undefined): VNode[] =>
    options
      .filter(([, , group]) => group === label)
      .map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ));
  return (
    <Field
      {...labelled}
      control={(props) => (
        <select {...props} value={value} onInput={(event) => pick(event.currentTarget.value)}>
          {[...new Set(options.map(([, , group]) => group))].map((label) =>
            label === undefined ? (
              optionsIn(label)
            ) : (
              <optgroup key={label} label={label}>
                {optionsIn(label)}
              </optgroup>
            ),
          )}
        </select>
      )}
    />
  );
}

export function Checkbox({
  label,
  hint,
  ...input
}: Labelled & Pick<InputHTMLAttributes<HTMLInputElement>, 'value' | 'defaultChecked' | 'onChange'>): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" {...input} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
        {input.value === undefined && <FieldError name={input.name} />}
      </span>
    </label>
  );
}
