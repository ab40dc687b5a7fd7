import { en } from './en/rules/grammar.ts';
import type { Language } from './languages.ts';
import type { Grammar } from './rules-types.ts';
import { zh } from './zh/rules/grammar.ts';

export const RULES: Record<Language, Grammar> = { zh, en };
