import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, parseJson } from '../../../src/base/json.ts';
import { blocksOf, funcsOf, GUIDE_FUNCS, refusalOf, wordsOf } from '../../../src/linx/funcs.ts';
import { planResult } from '../../../src/playback/plan.ts';
import { type CheckOutcome, failed } from '../../doctor/findings.ts';

/** Each way in which a tool's result departs from the Linx cloud guide. */
export function departuresOf(result: JsonObject): CheckOutcome[] {
  const { content, structuredContent, isError } = result;
  const structured = isObject(structuredContent) ? structuredContent : {};
  const [first] = blocksOf(result).filter(isObject);
  const inText = typeof first?.text === 'string' ? parseJson(first.text) : undefined;
  const [plan, hasFuncs] = [planResult(result), 'funcs' in structured];
  const found: (CheckOutcome | false)[] = [
    !Array.isArray(content) && failed('content is not a list', 'send content: [{type: "text", text: "…"}]'),
    isError === true &&
      failed(`the tool reports an error: ${wordsOf(result)}`, 'give it arguments that work, to check a success'),
    !hasFuncs &&
      isObject(inText) &&
      'funcs' in inText &&
      failed('the funcs are only in the text, where no device runs them', 'send the same object as structuredContent'),
    hasFuncs && !Array.isArray(structured.funcs) && failed('funcs is not a list', 'send funcs: [{name, arguments}]'),
    hasFuncs && typeof structured.code !== 'number' && failed('structuredContent has no numeric code', 'send code: 0'),
    hasFuncs &&
      typeof structured.message !== 'string' &&
      failed('structuredContent has no message', 'send message: "", or the words to say'),
    hasFuncs &&
      !isDeepStrictEqual(inText, structured) &&
      failed(
        'the first text block is not structuredContent as JSON',
        'send both forms: people and models read the text',
      ),
  ];
  for (const [at, step] of plan.funcs.entries()) {
    const entry = funcsOf(result)[at];
    if ('skip' in step) {
      const fix = refusalOf(result)
        ? 'send code: 0, and no isError'
        : 'use linx_play {audio_url, title}, linx_stop {} or change_role {role_prompt}';
      found.push(failed(`${step.skip} would be skipped: ${step.reason}`, fix));
    } else if (!GUIDE_FUNCS.includes(step.run.name)) {
      found.push(
        failed(
          `${step.run.name} is Linxbox's own func`,
          "other Linx devices do not know it, and ours need it in the instance's allowed_funcs",
        ),
      );
    } else if (isObject(entry) && !isObject(entry.arguments)) {
      found.push(failed(`${step.run.name}'s arguments are not an object`, 'send arguments: {}'));
    } else if (step.run.name === 'linx_play' && !step.run.arguments.title) {
      found.push(failed('linx_play has no title', 'send title: "…"'));
    }
  }
  for (const step of plan.content) {
    if ('emit' in step && step.emit.event === 'content.skipped')
      found.push(
        failed(
          `a block of type ${step.emit.type} would be skipped: ${step.emit.reason}`,
          'send text, audio or image blocks',
        ),
      );
  }
  return found.filter((outcome) => outcome !== false);
}
