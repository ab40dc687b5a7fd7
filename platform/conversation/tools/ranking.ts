import { HOME, type Intent } from '../../../src/language/learned-types.ts';
import { INTERPRETERS, interpreterOf, languageOf } from '../understanding/interpreter.ts';
import type { BoundTool, ToolSet } from './tool-set.ts';

/** The least chances with which the classifier's choice goes first, and is shown at all. */
const [LIKELY, POSSIBLE] = [0.25, 0.03];
/** A possible built-in tool follows this many matches of the search. */
const BEST_MATCHES = 4;
/** A built-in tool that the classifier has not chosen needs this much of the best match's words. */
const MIN_BUILTIN_WORDS = 0.5;

/**
 * How other servers describe what a kind of request needs. A sentence such as "who won last night?" or 把灯关了 has no
 * word in common with its tool, so these are searched for too.
 */
const NEEDED_WORDS: Record<string, string> = {
  search: 'search the web 搜索',
  maps: 'map route directions places nearby 地图 路线',
  messages: 'send read message email 发送 消息',
  [HOME]: 'turn on turn off light set device live context 设备',
};

/** The tools that a sentence may need, the likeliest first. Rules and the classifier know the built-in ones. */
export async function rankTools(set: ToolSet, text: string, byMeaning: boolean): Promise<BoundTool[]> {
  const [matches, intents] = await Promise.all([
    set.search(text, byMeaning),
    interpreterOf(languageOf(text, 'en').language).intentsOf(text),
  ]);
  const builtinsOf = (wanted: Pick<Intent, 'service' | 'tool'>[]): BoundTool[] =>
    wanted.flatMap(({ service, tool }) =>
      set.tools.filter(({ builtin }) => builtin?.service === service && builtin.tool === tool),
    );
  const atLeast = (least: number): Intent[] =>
    intents.filter(({ chance }) => chance >= least).map(({ intent }) => intent);
  const byRules = INTERPRETERS.flatMap(({ reader }) => reader.read(text)).filter(({ guess }) => !guess);
  const [{ service = '', args = {} } = {}] = [...byRules, ...atLeast(LIKELY)];
  const needed = NEEDED_WORDS[service] ?? NEEDED_WORDS[String(args.needs)];
  const byNeed = needed
    ? (await set.search(needed, false)).filter(({ tool }) => !tool.builtin).slice(0, BEST_MATCHES)
    : [];
  const found = matches
    .filter(({ tool, byWords }) => !tool.builtin || byWords >= MIN_BUILTIN_WORDS)
    .map(({ tool }) => tool);
  return [
    ...new Set([
      ...builtinsOf([...byRules, ...atLeast(LIKELY)]),
      ...found.slice(0, BEST_MATCHES),
      ...byNeed.map(({ tool }) => tool),
      ...builtinsOf(atLeast(POSSIBLE)),
      ...found,
    ]),
  ];
}
