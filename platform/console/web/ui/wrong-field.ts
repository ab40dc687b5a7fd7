// Finds the field of a form that an error is about.
import { ApiError } from '../api.ts';

export type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** For the reasons that name no field: the fields that may be at fault, by the first that the form has. */
const LIKELY_FIELDS: [reasons: RegExp, fields: string[]][] = [
  [/^existing_(?!device)/, ['name']],
  [/^key_refused$/, ['key', 'header', 'url']],
  [
    /^(wrong_path|wrong_protocol|connection_refused|unknown_host|private_address|not_tls|bad_certificate|fetch_feed_failed)$/,
    ['url'],
  ],
  [/^unknown_model$/, ['model']],
  [/^no_such_code$/, ['code']],
];

export function controlsOf(form: HTMLFormElement): Control[] {
  return [...form.querySelectorAll<Control>('[name]:not([type=hidden])')];
}

/** A field's name is a part of the API's path to it. The two columns of a list of pairs count as one. */
export function fieldOf({ name }: Control): string {
  return name.replace(/\.(left|right)$/, '');
}

export function wrongControl(form: HTMLFormElement, error: unknown): Control | undefined {
  if (!(error instanceof ApiError)) return undefined;
  const { field } = error.particulars;
  const paths = field ? [field] : (LIKELY_FIELDS.find(([reasons]) => reasons.test(error.reason))?.[1] ?? []);
  for (const path of paths) {
    const placeOf = (control: Control): number => `.${path}.`.lastIndexOf(`.${fieldOf(control)}.`);
    const [deepest] = controlsOf(form)
      .filter((control) => placeOf(control) >= 0)
      .sort((a, b) => placeOf(b) - placeOf(a));
    if (deepest) return deepest;
  }
  return undefined;
}

/** Throws for the first field that breaks its own attributes. The browser would say so in its language, not the page's. */
export function checkFields(form: HTMLFormElement): void {
  const control = controlsOf(form).find(({ validity }) => !validity.valid) as HTMLInputElement | undefined;
  if (!control) return;
  const { validity, minLength, maxLength, min, max, type } = control;
  const faults: [isSo: boolean, reason: string, limit?: number | string][] = [
    [validity.valueMissing && !validity.badInput, 'required'],
    [validity.tooShort, 'too_short', minLength],
    [validity.tooLong, 'too_long', maxLength],
    [validity.rangeUnderflow, 'too_small', min],
    [validity.rangeOverflow, 'too_large', max],
    [type === 'url', 'invalid_url'],
  ];
  const [, reason = 'invalid_value', limit] = faults.find(([isSo]) => isSo) ?? [];
  throw new ApiError(reason, '', { field: control.name, limit: Number(limit) });
}
