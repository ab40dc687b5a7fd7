import { en } from './en/rules/grammar.ts';
import type { Grammar } from './rules-types.ts';
import { zh } from './zh/rules/grammar.ts';

/** In the order of trying. A turn's language is the first whose script it holds. */
export const GRAMMARS: readonly [Grammar, ...Grammar[]] = [zh, en];
