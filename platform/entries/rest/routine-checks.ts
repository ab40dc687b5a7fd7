import { existing } from '../../base/errors.ts';
import { INTERPRETERS, interpreterOf, languageOf } from '../../conversation/understanding/interpreter.ts';
import { tolerantKey } from '../../conversation/understanding/mapped-phrases.ts';
import type { Routine } from '../../registry/routines/routines.ts';

/** Refuses a phrase that another routine has, or that would take the place of "stop" or another of the player's commands. */
export function refuseTakenPhrases({ enabled, phrases }: Routine, others: Routine[]): void {
  for (const phrase of enabled ? phrases : []) {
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

/** The requests that neither the rules nor the classifier are sure of. A mapped phrase or a chat model may yet take them. */
export async function unknownRequests({ requests }: Routine): Promise<string[]> {
  const unknown: string[] = [];
  for (const text of requests) {
    if (INTERPRETERS.some(({ reader }) => reader.read(text).some(({ guess }) => !guess))) continue;
    const { proposal } = await interpreterOf(languageOf(text, 'en').language).opinionOf(text);
    if (!proposal?.isSure) unknown.push(text);
  }
  return unknown;
}

function controlsThePlayer(phrase: string): boolean {
  return INTERPRETERS.flatMap(({ reader }) => reader.read(phrase)).some(
    ({ service, tool, guess }) => !guess && (service === 'player' || tool === 'snooze'),
  );
}
