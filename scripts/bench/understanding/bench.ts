import type { ChatAnswer } from '../../../platform/entries/rest/chat.ts';
import { traitsOf } from '../../../platform/services/builtins.ts';
import { UserError } from '../../../src/base/errors.ts';
import { readText } from '../../../src/base/files.ts';
import { RULES } from '../../../src/language/packs.ts';
import { benchDir, median, printTable } from '../harness.ts';
import { ServedPlatform } from '../platform.ts';
import { checkArguments } from './arguments.ts';
import { type Meaning, meaningOf } from './labels.ts';

/** Music plays, so that "next" and "what is this" have something to act on. */
export const STATE = {
  playing: { url: 'http://127.0.0.1/a.mp3', title: 'A', state: 'playing' },
  queued: 1,
  volume: 50,
  role_prompt: '',
  language: 'en',
};
/** Nothing listens there, so no sentence reaches a real weather service. */
const NO_WEATHER = 'http://127.0.0.1:9';

interface Row {
  label: string;
  sentence: string;
  annotated: string;
}

interface Scored extends Row, Meaning {
  answer: ChatAnswer;
  /** The tool that the turn asks about, or else the last that it called. */
  tool: string | undefined;
  isRight: boolean;
  /** It called a tool that acts, whether or not that found what it was asked for. */
  hasActed: boolean;
  ms: number;
}

/** Scores a file of labelled requests on a real platform with no chat model. docs/understanding.md gives the method. */
export async function benchUnderstanding(path: string, showsMisses: boolean): Promise<void> {
  const rows = rowsOf(path);
  const platform = await ServedPlatform.start(benchDir(), ['--weather-url', NO_WEATHER]);
  const { id } = await platform.api<{ id: string }>('POST', '/v1/agents', {
    name: 'Bench',
    builtins: true,
    home: 'Home',
  });
  const toolNames = (await platform.api<{ tools: { name: string }[] }>('GET', `/v1/agents/${id}/tools`)).tools.map(
    ({ name }) => name,
  );
  const ask = async (text: string): Promise<{ answer: ChatAnswer; ms: number }> => {
    const start = performance.now();
    const answer = await platform.api<ChatAnswer>('POST', `/v1/agents/${id}/chat`, { text, state: STATE });
    return { answer, ms: performance.now() - start };
  };
  const [scored, floor]: [Scored[], number[]] = [[], []];
  for (const row of rows) {
    const [meaning, { answer, ms }] = [meaningOf(row.label, toolNames), await ask(row.sentence)];
    const tool = answer.pending?.name ?? answer.calls.at(-1)?.name;
    const hasActed = answer.calls.some(
      ({ mcp_name, name, outcome }) =>
        outcome !== 'waiting' && traitsOf(mcp_name.replace('linx-', ''), name).effect !== 'none',
    );
    const isHome = Object.values(RULES).some(({ sentences }) => sentences.needs.home === answer.reply);
    const isRight =
      { foreign: !hasActed, 'smart home': isHome }[meaning.group as string] ?? meaning.tools.includes(tool ?? '');
    scored.push({ ...row, ...meaning, answer, tool, isRight, hasActed, ms });
    if (scored.length % 10 === 0) floor.push((await ask('stop')).ms);
  }
  await platform.stop();
  report(scored, showsMisses);
  const ms = median(scored.map((each) => each.ms));
  console.log(`The median turn took ${ms.toFixed(1)} ms, which is ${(ms / median(floor)).toFixed(1)} times "stop".`);
}

export function rowsOf(path: string): Row[] {
  const [header = [], ...rows] = readText(path)
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== '')
    .map((line) => line.split('\t').map((cell) => cell.trim()));
  const [label = -1, sentence = -1, annotated = -1] = ['label', 'sentence', 'annotated'].map((name) =>
    header.findIndex((cell) => cell.toLowerCase() === name),
  );
  if (label < 0 || sentence < 0)
    throw new UserError(`${path} must begin with the columns "label" and "sentence", with a tab between.`);
  if (rows.length === 0) throw new UserError(`${path} has no sentences.`);
  return rows.map((cells, index) => {
    const row = {
      label: cells[label]?.toLowerCase() ?? '',
      sentence: cells[sentence] ?? '',
      annotated: cells[annotated] ?? '',
    };
    if (!row.label || !row.sentence)
      throw new UserError(`Row ${index + 1} of ${path} lacks its label or its sentence.`);
    return row;
  });
}

function report(scored: Scored[], showsMisses: boolean): void {
  const summary = (some: Scored[]): Record<string, string> => ({
    sentences: String(some.length),
    right: share(some, ({ isRight }) => isRight),
    question: share(some, ({ answer }) => answer.pending !== undefined),
    'wrong action': share(some, ({ isRight, hasActed }) => hasActed && !isRight),
    'which took effect': share(
      some,
      ({ isRight, hasActed, answer }) => hasActed && !isRight && answer.calls.some(({ outcome }) => outcome === 'ok'),
    ),
  });
  const by = (field: 'label' | 'group'): Record<string, string>[] =>
    [...new Set(scored.map((each) => each[field]))]
      .sort()
      .map((name) => ({ [field]: name, ...summary(scored.filter((each) => each[field] === name)) }));
  printTable('By intent. A foreign request is right if nothing acted', by('label'));
  printTable('In all', by('group'));

  const checked = scored
    .filter(({ group, isRight, answer }) => group === 'served' && isRight && answer.calls.length > 0)
    .flatMap(({ sentence, annotated, answer }) => {
      const args = answer.calls.at(-1)?.arguments ?? {};
      return checkArguments(annotated, args).map((each) => ({ ...each, sentence, args }));
    });
  const kinds = [...new Set(checked.map(({ kind }) => kind))].map((kind) => ({
    kind,
    some: checked.filter((each) => each.kind === kind),
  }));
  if (checked.length > 0)
    printTable(
      'Arguments of the right calls',
      [...kinds, { kind: 'all', some: checked }].map(({ kind, some }) => ({
        kind,
        marked: String(some.length),
        right: share(some, ({ isRight }) => isRight),
      })),
    );
  if (!showsMisses) return;
  for (const { label, sentence, tool, answer } of scored.filter(({ isRight }) => !isRight))
    console.log(`${label}: ${sentence} → ${tool ? `${tool}${answer.pending ? '?' : ''}` : answer.reply.slice(0, 24)}`);
  for (const { said, sentence, args } of checked.filter(({ isRight }) => !isRight))
    console.log(`"${said}" in: ${sentence} → ${JSON.stringify(args)}`);
}

function share<Item>(items: Item[], counts: (item: Item) => boolean): string {
  const count = items.filter(counts).length;
  return `${((100 * count) / items.length).toFixed(1)}% (${count})`;
}
