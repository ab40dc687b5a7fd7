import { Plus, X } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { strings } from '../preferences.ts';
import { Button } from './button.tsx';
import { FieldError, Input } from './fields.tsx';
import type { Values } from './values.ts';

interface PairsProps {
  name: string;
  legend: string;
  hint?: string;
  /** What the two columns hold. */
  columns: [string, string];
  initial: [string, string][];
}

/** Rows of two fields, which can be added and removed. */
export function Pairs({ name, legend, hint, columns: [left, right], initial }: PairsProps): VNode {
  const [rows, setRows] = useState(initial.map((pair, key) => ({ pair, key })));
  const add = (): void => setRows([...rows, { pair: ['', ''], key: (rows.at(-1)?.key ?? 0) + 1 }]);
  const fieldset = useRef<HTMLFieldSetElement>(null);
  // A row that goes is an edit of the form.
  useEffect(() => void fieldset.current?.dispatchEvent(new Event('input', { bubbles: true })), [rows.length]);
  return (
    <fieldset ref={fieldset}>
      <legend>{legend}</legend>
      {hint && <small>{hint}</small>}
      {rows.map(({ pair, key }) => (
        <div key={key} class="pair">
          <Input bare label={left} placeholder={left} name={`${name}.left`} defaultValue={pair[0]} />
          <Input bare label={`${right} ${pair[0]}`} placeholder={right} name={`${name}.right`} defaultValue={pair[1]} />
          <Button
            look="quiet"
            icon={X}
            label={strings().common.remove}
            onPress={() => setRows(rows.filter((row) => row.key !== key))}
          />
        </div>
      ))}
      <FieldError name={name} />
      <Button look="quiet" icon={Plus} label={strings().common.addTo(legend)} onPress={add}>
        {strings().common.add}
      </Button>
    </fieldset>
  );
}

/** The rows that are not blank. */
export function readPairs(values: Values, name: string): [string, string][] {
  const rights = values.all(`${name}.right`);
  return values
    .all(`${name}.left`)
    .map((left, at): [string, string] => [left, rights[at] ?? ''])
    .filter((pair) => pair.some(Boolean));
}
