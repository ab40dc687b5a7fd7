import { en } from './en/grammar.ts';
import type { Grammar } from './grammar.ts';
import { zh } from './zh/grammar.ts';

/** In the order of trying. A turn's language is the first whose script it holds. */
export const GRAMMARS: readonly [Grammar, ...Grammar[]] = [zh, en];
