import { frames } from '../capture/ring-buffer.ts';
import type { Window } from '../wake/wake-windows.ts';

/** Seconds to wait for speech. The wait after the wake phrase comes in two parts, around asking the platform about it. */
const [PATIENCE, PHRASE_PATIENCE] = [6, 3];
/** People begin to speak as they press. */
const PRE_ROLL = frames(0.2);
/** Until then, the microphone hears the chime or the end of the reply. */
const OWN_SOUND = frames(0.3);

export interface Wake extends Window {
  phrase: string;
  score: number;
  isAlone: boolean;
}

/** `phraseEnd`: the platform found only the wake phrase in a recording that ended there. */
export type Occasion = Wake | 'button' | 'question' | { phraseEnd: number };

/** A stretch of the tape to listen to. */
export interface Listening {
  /** The audio begins here, and the user's speech is looked for from `judgeFrom`. */
  from: number;
  judgeFrom: number;
  /** How long to wait for it. */
  seconds: number;
  /** The wake phrase that was heard at `from`. */
  phrase?: string;
  /** The phrase may end as late as this. Talk and a pause before it are not the request. */
  phraseBy?: number;
}

/** A wake is known only after the phrase, so its listening begins in the past, and no word is lost. */
export function listeningAfter(occasion: Occasion, now: number, wasSpeaking: boolean): Listening {
  if (typeof occasion === 'string') {
    const hasPreRoll = occasion === 'button' && !wasSpeaking;
    return { from: hasPreRoll ? now - PRE_ROLL : now + PRE_ROLL, judgeFrom: now + OWN_SOUND, seconds: PATIENCE };
  }
  if ('phraseEnd' in occasion)
    return { from: occasion.phraseEnd, judgeFrom: occasion.phraseEnd, seconds: PHRASE_PATIENCE };
  const { from, to, phrase, isAlone } = occasion;
  return { from, judgeFrom: isAlone ? to : from, seconds: PHRASE_PATIENCE, phrase, phraseBy: to };
}
