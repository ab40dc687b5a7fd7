import { existsSync, readFileSync, renameSync } from 'node:fs';
import type { z } from 'zod';
import { describeIssues, messageOf } from '../../src/base/errors.ts';
import { writeDurably } from '../../src/base/files.ts';
import { parseJson } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';

/** A JSON file of the state folder. Undefined if it is missing, or was corrupt and has been set aside. */
export function loadSaved<Saved>(file: string, schema: z.ZodType<Saved>, log: Logger): Saved | undefined {
  if (!existsSync(file)) return undefined;
  const value = parseJson(new TextDecoder().decode(readFileSync(file)));
  const { data, error } = schema.safeParse(value);
  if (error) setAside(file, value === undefined ? 'it is not JSON' : describeIssues(error), log);
  return data;
}

export function save(file: string, value: unknown): void {
  writeDurably(file, `${JSON.stringify(value, null, 2)}\n`);
}

export function setAside(file: string, cause: string, log: Logger): void {
  const aside = `${file}.corrupt-${Date.now()}`;
  try {
    renameSync(file, aside);
    log.warn(`${file} is corrupt (${cause}). It was set aside as ${aside}, and the device starts without it.`);
  } catch (error) {
    log.warn(`${file} is corrupt (${cause}), and could not be set aside: ${messageOf(error)}`);
  }
}
