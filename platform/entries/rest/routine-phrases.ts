import { existing } from '../../base/errors.ts';
import { INTERPRETERS } from '../../conversation/understanding/interpreter.ts';
import { tolerantKey } from '../../conversation/understanding/mapped-phrases.ts';
import type { Routine } from '../../registry/routines/routines.ts';

/** Refuses a phrase that another routine has, or that would take the place of "stop" or another of the player's commands. */
export function refuseTakenPhrases(phrases: string[], others: Routine[]): void {
  for (const phrase of phrases) {
    const key = tolerantKey(phrase);
    const owner = others.find((other) => other.enabled && other.phrases.some((each) => tolerantKey(each) === key));
    if (owner)
      throw existing('phrase', `"${phrase}" already runs the routine "${owner.name}"`).because('existing_phrase', {
        field: 'phrases',
        names: [phrase, owner.name],
      });
    if (controlsThePlayer(phrase))
      throw existing('phrase', `"${phrase}" is a command of the player`).because('existing_command', {
        field: 'phrases',
        names: [phrase],
      });
  }
}

function controlsThePlayer(phrase: string): boolean {
  return INTERPRETERS.flatMap(({ reader }) => reader.read(phrase)).some(
    ({ service, tool, guess }) => !guess && (service === 'player' || tool === 'snooze'),
  );
}
