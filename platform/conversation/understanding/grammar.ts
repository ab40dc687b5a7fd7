export type { Grammar } from '../../../src/language/rules-types.ts';
