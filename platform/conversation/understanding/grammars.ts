import { LANGUAGES } from '../../../src/language/languages.ts';
import { RULES } from '../../../src/language/rules-packs.ts';
import type { Grammar } from '../../../src/language/rules-types.ts';

const [first, ...others] = LANGUAGES;

/** In the order of trying. A turn's language is the first whose script it holds. */
export const GRAMMARS: readonly [Grammar, ...Grammar[]] = [RULES[first], ...others.map((language) => RULES[language])];
