import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { RULES, SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { type Service, tool } from '../common/service.ts';
import { calculate } from './arithmetic.ts';
import { convertUnits } from './units.ts';

const question = z.string().trim().min(1).max(300);

export const calculatorService: Service<undefined> = {
  id: 'calculator',
  name: 'linx-calculator',
  description: 'Arithmetic, and conversions between units',
  help: (text) => text.calculator.help,
  setUp: () => undefined,
  tools: [
    tool('get_calculation', {
      description: 'Do arithmetic.',
      input: { question: question.describe('Such as "12 * (7 + 1)" or "15% of 80"') },
      effect: 'none',
      run(args, { language }): CallToolResult {
        const say = SERVICE_TEXT[language].calculator;
        const value = calculate(args.question, languageOf(args.question));
        if (value === undefined) return notFound(say.noSum);
        return Number.isFinite(value) ? textResult(say.result(shown(value, 10)), { value }) : errorResult(say.noResult);
      },
    }),
    tool('get_conversion', {
      description: 'Convert a length, weight, volume, area, speed, time or temperature.',
      input: { question: question.describe('Such as "5 miles in km"') },
      effect: 'none',
      run(args, { language }): CallToolResult {
        const say = SERVICE_TEXT[language].calculator;
        const found = convertUnits(args.question, languageOf(args.question));
        if (!found) return notFound(say.noUnits);
        const { amount, from, to, value } = found;
        if (value === undefined) return errorResult(say.otherKind);
        return textResult(say.equals(say.amount(shown(amount, 10), from), say.amount(shown(value, 4), to)), { value });
      },
    }),
  ],
};

function languageOf(text: string): Language {
  return LANGUAGES.find((language) => RULES[language].script.test(text)) ?? 'en';
}

/** Whole digits are never rounded away. */
function shown(value: number, digits: number): string {
  const rounded = Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits));
  return rounded.toLocaleString('en', { maximumFractionDigits: 12, useGrouping: false });
}
