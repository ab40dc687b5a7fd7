// What the rules make of a recogniser's words, before any turn is taken. It calls nothing, and knows no conversation.
import type { Language } from '../../src/language/languages.ts';
import { HOME } from '../../src/language/learned-types.ts';
import { SPEECH } from '../../src/language/packs.ts';
import type { Ending } from '../../src/linx/protocol.ts';
import { languageOf } from '../../src/speech/writing-systems.ts';
import type { Sense } from '../providers/speech/recogniser.ts';
import { traitsOf } from '../services/builtins.ts';
import { INTERPRETERS, isAnswer } from './understanding/interpreter.ts';
import type { Reading } from './understanding/reader.ts';

/** How a recogniser writes a voice that trails off. */
const TRAILING = /(?:[,，、…—-]|\.\.)\s*$/;

export const SENSE: Sense = {
  isUnderstood: (words) =>
    firmReadingsOf(words).length > 0 || isAnswer('yes', words) || isAnswer('no', words) || breaksOff(words, 'en'),
  isHarmlessCommand(words: string): boolean {
    const readings = firmReadingsOf(words);
    return readings.length > 0 && readings.every(isHarmless);
  },
};

/** Whether somebody who has paused after these words is likely to go on. */
export function endingOf(words: string, preferred: Language): Ending {
  if (words === '') return 'empty';
  const isWhole = ({ service, tool, args, isLoose }: Reading): boolean =>
    !isLoose && traitsOf(service, tool).isWholeWith?.(args) === true;
  if (firmReadingsOf(words).some(isWhole)) return TRAILING.test(words) ? 'open' : 'whole';
  return breaksOff(words, preferred) ? 'unfinished' : 'open';
}

function breaksOff(words: string, preferred: Language): boolean {
  return TRAILING.test(words) || SPEECH[languageOf(words, preferred)].unfinished.test(words.replace(/[.!。！ ]+$/, ''));
}

function firmReadingsOf(words: string): Reading[] {
  return INTERPRETERS.flatMap(({ reader }) => reader.readHeard(words)).filter(({ guess }) => !guess);
}

/** A second-best hearing may read, play or give a plain command. It deletes nothing saved, and stays in its room. */
function isHarmless({ service, tool }: Reading): boolean {
  const { effect, isPlainCommand } = traitsOf(service, tool);
  if (service === HOME || /^(cancel|remove|reset)_|_on_speaker$/.test(tool)) return false;
  return effect === 'none' || (effect !== 'destructive' && (isPlainCommand === true || tool.startsWith('play_')));
}
