import type { JsonObject } from '../../src/base/json.ts';
import { shorten } from '../../src/base/text.ts';
import {
  blocksOf,
  errorResult,
  funcsOf,
  funcsResult,
  notFound,
  refusalOf,
  spokenForm,
  textResult,
  wordsOf,
} from '../../src/linx/funcs.ts';
import { ToolDisabled } from '../gateway/core/errors.ts';
import { sentencesOf } from '../providers/chat/sentences.ts';
import type { Turn } from './turn.ts';

const [MAX_SAID, MAX_READ] = [1000, 20_000];

export function failure({ context, sentences }: Turn, error: unknown): JsonObject {
  context.call.signal.throwIfAborted();
  // The activity log has the cause.
  return error instanceof ToolDisabled ? notFound(sentences.turnedOff) : errorResult(sentences.toolFailed);
}

/** Makes a result's text fit to be spoken. Third-party servers write for models: JSON, Markdown and stack traces. */
export function spokenResult(
  result: JsonObject,
  { sentences, context }: Turn,
  isThirdParty: boolean = false,
): JsonObject {
  const words = wordsOf(result);
  if (refusalOf(result)) return isThirdParty || /^MCP error/.test(words) ? errorResult(sentences.toolFailed) : result;
  if (!isThirdParty) return result;
  const safe = context.conversation.secrets.hide(wordsOf(result, spokenForm), sentences.hidden);
  const said = shorten(sentencesOf(shorten(safe, MAX_READ)).join(' '), MAX_SAID);
  const funcs = funcsOf(result) as { name: string }[];
  const others = blocksOf(result).filter((block) => (block as JsonObject | null)?.type !== 'text');
  const ours = funcs.length > 0 ? funcsResult(funcs, said) : textResult(said || sentences.done);
  return { ...ours, content: [...ours.content, ...others] };
}
