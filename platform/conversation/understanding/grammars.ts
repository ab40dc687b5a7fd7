export { GRAMMARS } from '../../../src/language/rules-packs.ts';
