import type { VNode } from 'preact';
import { WEEKDAYS } from '../../../../../src/language/weekdays.ts';
import { strings } from '../../preferences.ts';
import { Checkbox } from '../../ui/fields.tsx';

/** The field `days`. */
export function Days({ legend, initial = [] }: { legend: string; initial?: string[] }): VNode {
  return (
    <fieldset class="row days">
      <legend>{legend}</legend>
      {WEEKDAYS.map((day) => (
        <Checkbox
          key={day}
          label={strings().speakers.days[day]}
          name="days"
          value={day}
          defaultChecked={initial.includes(day)}
        />
      ))}
    </fieldset>
  );
}
