import evaluator from 'math-expression-evaluator';
import type { Language } from '../../../src/language/languages.ts';
import { RULES, SERVICE_TEXT } from '../../../src/language/packs.ts';

// The package's types declare a default export, but it is CommonJS.
const Evaluator = evaluator as unknown as typeof evaluator.default;

/** Digits and signs, with "r" for a square root. */
const EXPRESSION = /[(\dr-][\d.+\-*/^()r! ]*/g;
/** The evaluator works a factorial out step by step, and 171! is already past the largest number. */
const SLOW_FACTORIAL = /(\d{4}|[)!]) *!/;

/** The text with its numbers in digits. */
export function inDigits(text: string, language: Language): string {
  return SERVICE_TEXT[language].calculator.inDigits(RULES[language].normalise(text.normalize('NFKC')).toLowerCase());
}

/** The value of the one sum that a sentence holds. Undefined if it holds none, or any number beside it. */
export function calculate(question: string, language: Language): number | undefined {
  let text = inDigits(question, language)
    .replace(/[×x]/g, (sign, at, all) => (sign === 'x' && /[a-z]/.test(`${all[at - 1]}${all[at + 1]}`) ? sign : '*'))
    .replaceAll('÷', '/');
  for (const [pattern, signs] of SERVICE_TEXT[language].calculator.operations) text = text.replace(pattern, signs);
  const runs =
    text
      .replace(/[a-z']+/g, '#')
      .replaceAll('√', 'r')
      .match(EXPRESSION)
      ?.filter((run) => /\d/.test(run)) ?? [];
  const [run = '', another] = runs.map((each) => each.replace(/[. ]+$/, ''));
  if (another || !/[-+*/^r!]/.test(run.replace(/^-/, '')) || /\d +\d/.test(run)) return undefined;
  if (SLOW_FACTORIAL.test(run)) return Number.POSITIVE_INFINITY;
  try {
    return new Evaluator().eval(run.replaceAll(' ', '').replaceAll('r', 'root'));
  } catch {
    return undefined;
  }
}
