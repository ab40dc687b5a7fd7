// Reads a language's training sentences. docs/understanding.md gives the format.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { readText } from '../../src/base/files.ts';
import type { Intent } from '../../src/language/learned-types.ts';

/** A stretch of a sentence. `slot` is empty for words in no slot. */
export interface Piece {
  slot: string;
  text: string;
}

export interface Example {
  intent: Intent;
  pieces: Piece[];
}

export interface Examples {
  intents: Intent[];
  examples: Example[];
  /** A hash of all of it. */
  source: string;
}

export function readExamples(folder: string): Examples {
  const [intents, examples]: [Intent[], Example[]] = [[], []];
  const files = readdirSync(folder).filter((name) => name.endsWith('.txt'));
  for (const file of files.sort()) {
    let intent: Intent | undefined;
    for (const [index, raw] of readText(`${folder}/${file}`)
      .split(/\r\n?|\n/)
      .entries()) {
      const line = raw.trim();
      try {
        if (line.startsWith('##')) {
          intent = intentOf(line, file.replace('.txt', ''));
          intents.push(intent);
        } else if (line === '' || line.startsWith('#')) continue;
        else if (!intent) throw new Error('a "## tool" line must come first');
        else if (line.startsWith('?'))
          intent.descriptions = line
            .slice(1)
            .trim()
            .split(/ *\| */);
        else examples.push({ intent, pieces: piecesOf(line, intent) });
      } catch (error) {
        throw new SyntaxError(`${folder}/${file}, line ${index + 1}: ${(error as Error).message}`);
      }
    }
  }
  const source = createHash('sha256').update(JSON.stringify([intents, examples.map(({ pieces }) => pieces)]));
  return { intents, examples, source: source.digest('hex') };
}

function intentOf(line: string, service: string): Intent {
  const [, tool, args, asks] = /^##\s*(\w+)\s*(\{.*\})?\s*(asks)?$/.exec(line) ?? [];
  if (!tool) throw new Error('write "## tool", or "## tool {arguments as JSON}"');
  return { service, tool, args: JSON.parse(args ?? '{}'), asks: Boolean(asks), slots: [], descriptions: [] };
}

/** It also notes the sentence's slots in its intent. */
function piecesOf(line: string, intent: Intent): Piece[] {
  return line.split(/(\{[^{}]*\})/).flatMap((part) => {
    const [, slot = '', text = part] = /^\{(\w+):(.+)\}$/.exec(part) ?? [];
    if (/[{}]/.test(text)) throw new Error('write a slot as {name:words}');
    if (slot && !intent.slots.includes(slot)) intent.slots.push(slot);
    return text ? [{ slot, text }] : [];
  });
}
