import type { JsonObject } from '../../../src/base/json.ts';
import { oneLine, startOf } from '../../../src/base/text.ts';
import { wordsOf } from '../../../src/linx/funcs.ts';
import type { InstanceSpec } from '../../registry/instances/spec.ts';
import { Redactor } from '../sources/redactor.ts';

const [MAX_READ, MAX_KEPT] = [20_000, 300];
const MAX_VALUES = 50;
/** A shorter value tells nothing, and would be found inside other words. */
const TELLING = /^.{3}|\p{Script=Han}/su;

/**
 * What a tool said of its failure, for the activity log. That holds neither keys nor arguments, so any that the server
 * repeats are blanked. With too many arguments to look for, nothing is kept.
 */
export function errorWords(result: JsonObject, args: JsonObject, { target }: InstanceSpec): string {
  const values = leavesOf(args).filter((value) => TELLING.test(value));
  if (values.length > MAX_VALUES || values.some(({ length }) => length > MAX_KEPT)) return '';
  const words = startOf(wordsOf(result), MAX_READ);
  const keyless = Redactor.of(target?.secrets.inErrors ?? [], true)?.redact(words) ?? words;
  const blanked = Redactor.of(values, false)?.redact(keyless) ?? keyless;
  // Joining makes a copy. A slice would keep the whole result in memory.
  return [...oneLine(blanked, MAX_KEPT)].join('');
}

function leavesOf(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value ? Object.values(value).flatMap(leavesOf) : [];
}
