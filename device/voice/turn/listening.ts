import { AFTER_PHRASE_SECONDS, type Listening } from '../../../src/listening/request-recorder.ts';
import { frames } from '../../../src/listening/ring-buffer.ts';
import { LEAD, type Window } from '../wake/wake-windows.ts';

/** How long to wait for speech. */
export const WAIT_SECONDS = 6;
/** People begin to speak as they press the button, so this much audio from before it is kept. */
const PRE_ROLL = frames(0.2);
/** For this long after listening begins, the microphone hears the chime or the end of the reply. */
const OWN_SOUND = frames(0.3);

export interface Wake extends Window {
  phrase: string;
  score: number;
  isAlone: boolean;
}

/** What started the listening. `phraseEnd`: the platform found only the wake phrase in a recording that ended there. */
export type Trigger = Wake | 'button' | 'question' | { phraseEnd: number };

/** A wake is known only after the phrase, so its listening begins in the past, and no word is lost. */
export function listeningAfter(trigger: Trigger, now: number, wasSpeaking: boolean): Listening {
  if (typeof trigger === 'string') {
    const hasPreRoll = trigger === 'button' && !wasSpeaking;
    return { from: hasPreRoll ? now - PRE_ROLL : now + PRE_ROLL, speechFrom: now + OWN_SOUND, seconds: WAIT_SECONDS };
  }
  if ('phraseEnd' in trigger)
    return { from: trigger.phraseEnd, speechFrom: trigger.phraseEnd, seconds: AFTER_PHRASE_SECONDS };
  const { from, to, phrase, isAlone } = trigger;
  return { from, speechFrom: from + LEAD, seconds: AFTER_PHRASE_SECONDS, phrase, phraseBy: to, isAlone };
}
