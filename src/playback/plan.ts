import { describeIssues } from '../base/errors.ts';
import { isObject, type JsonObject } from '../base/json.ts';
import { shorten } from '../base/text.ts';
import {
  blocksOf,
  type Func,
  funcArguments,
  funcsOf,
  isFuncName,
  MAX_FUNCS,
  type Playable,
  refusalOf,
  spokenForm,
} from '../linx/funcs.ts';

const MAX_BLOCKS = 200;
const MAX_SAID = 20_000;
const MAX_LABEL = 500;

export interface Clip {
  audio: Buffer;
  mimeType: string;
}
export type Utterance = { text: string } | Clip;

/** Announces a content block that makes no sound. */
export type ContentEvent =
  | { event: 'content.reported'; type: string; mime_type?: string; uri?: string }
  | { event: 'content.skipped'; type: string; reason: string };

export type FuncStep = { run: Func } | { skip: string; reason: string };
export type ContentStep = { speak: Utterance } | { emit: ContentEvent };

/** What a tool result asks of a speaker, checked and in order. */
export interface Plan {
  funcs: FuncStep[];
  content: ContentStep[];
}

/** Turns any result, however malformed, into a plan. It has no effects. */
export function planResult(result: JsonObject): Plan {
  const entries = funcsOf(result);
  const blocks = blocksOf(result);
  const refusal = refusalOf(result);
  const plan = {
    funcs: entries.slice(0, MAX_FUNCS).map((entry) => planFunc(entry, refusal)),
    content: blocks.slice(0, MAX_BLOCKS).flatMap(planBlock),
  };
  if (entries.length > MAX_FUNCS)
    plan.funcs.push({ skip: '(the rest)', reason: `a result may hold ${MAX_FUNCS} funcs` });
  if (blocks.length > MAX_BLOCKS) plan.content.push(skipBlock('(the rest)', `a result may hold ${MAX_BLOCKS} blocks`));
  return plan;
}

/** The tracks that a result would play. */
export function tracksIn(result: JsonObject): Playable[] {
  return planResult(result).funcs.flatMap((step) =>
    'run' in step && step.run.name === 'linx_play' ? [step.run.arguments] : [],
  );
}

export function planFunc(entry: unknown, refusal?: string): FuncStep {
  if (!isObject(entry) || typeof entry.name !== 'string') return { skip: '(unnamed)', reason: 'a func needs a name' };
  const { name } = entry;
  if (refusal) return { skip: shorten(name, MAX_LABEL), reason: refusal };
  if (!isFuncName(name)) return { skip: shorten(name, MAX_LABEL), reason: 'unknown func' };
  // PHP and Lua write empty arguments as [].
  const parsed = funcArguments[name].safeParse(isObject(entry.arguments) ? entry.arguments : {});
  if (!parsed.success) return { skip: name, reason: describeIssues(parsed.error) };
  return { run: { name, arguments: parsed.data } as Func };
}

function planBlock(block: unknown): ContentStep[] {
  if (!isObject(block)) return [skipBlock('(none)', 'a block must be an object')];
  const type = label(block.type) ?? '(none)';
  switch (type) {
    case 'text': {
      if (typeof block.text !== 'string') return [skipBlock(type, 'it has no text')];
      const text = shorten(spokenForm(block.text), MAX_SAID);
      return text ? [{ speak: { text } }] : [];
    }
    case 'audio': {
      const audio = Buffer.from(typeof block.data === 'string' ? block.data : '', 'base64');
      if (audio.length === 0) return [skipBlock(type, 'it has no data')];
      return [{ speak: { audio, mimeType: label(block.mimeType) ?? '' } }];
    }
    case 'image':
    case 'resource':
    case 'resource_link': {
      const { mimeType, uri } = isObject(block.resource) ? block.resource : block;
      return [{ emit: { event: 'content.reported', type, mime_type: label(mimeType), uri: label(uri) } }];
    }
    default:
      return [skipBlock(type, 'unknown type')];
  }
}

function skipBlock(type: string, reason: string): ContentStep {
  return { emit: { event: 'content.skipped', type, reason } };
}

/** A type or URI from a server, cut to a safe length. Undefined if it is not a string. */
function label(value: unknown): string | undefined {
  return typeof value === 'string' ? shorten(value, MAX_LABEL) : undefined;
}
