import { MAX_UTTERANCE_SECONDS } from '../../../src/audio/wav.ts';
import { TURN_MS } from '../../../src/linx/protocol.ts';
import type { Recording } from '../../../src/listening/request-recorder.ts';
import type { VoiceSignal, VoiceState } from '../../state/events.ts';
import type { Trigger, Wake } from './listening.ts';

/** Only `idle` and `muted` may last for ever. Each sentence that begins starts the deadline of `speaking` again. */
export const DEADLINE_MS: Record<VoiceState, number | undefined> = {
  idle: undefined,
  muted: undefined,
  listening: (MAX_UTTERANCE_SECONDS + 5) * 1000,
  thinking: TURN_MS + 15_000,
  speaking: TURN_MS,
};

/** How many questions in a row may open the microphone. Otherwise a television could keep a chatty model talking all night. */
export const MAX_FOLLOW_UPS = 5;

export interface Machine {
  state: VoiceState;
  isMuted: boolean;
  /** The platform has yet to finish the turn. */
  isWaiting: boolean;
  /** The reply that is being said asks something. */
  asked: boolean;
  followUps: number;
}

export type Input =
  | { type: 'wake'; wake: Wake }
  /** The end of listening, or a tester's file. */
  | { type: 'recorded'; recording: Recording }
  | { type: 'answered'; asked: boolean; isQuiet: boolean }
  /** The platform found no words after the wake phrase, which ends at this position in the ring buffer. */
  | { type: 'phrase-only'; to: number }
  | { type: VoiceSignal };

export type Effect =
  /** Ends the turn, and the speech or alarm that sounds. */
  | { type: 'interrupt' }
  | { type: 'listen'; after: Trigger }
  | { type: 'send'; recording: Recording }
  /** Ends the listening, which then gives `recorded` or `silence`. */
  | { type: 'finish' }
  | { type: 'cancel' };

export type Step = [next: Machine, effects: Effect[]];

export function atRest(isMuted: boolean): Machine {
  return { state: isMuted ? 'muted' : 'idle', isMuted, isWaiting: false, asked: false, followUps: 0 };
}

const INTERRUPT: Effect = { type: 'interrupt' };

/** The whole behaviour of voice. It has no effects of its own. An input that means nothing gives the same machine back. */
export function step(machine: Machine, input: Input): Step {
  const { state, isMuted, isWaiting } = machine;
  const rest = atRest(isMuted);
  const same: Step = [machine, []];
  switch (input.type) {
    case 'wake':
      if (isMuted || state === 'listening') return same;
      return [{ ...rest, state: 'listening' }, [INTERRUPT, { type: 'listen', after: input.wake }]];
    case 'button':
      if (state === 'listening') return [machine, [{ type: 'finish' }]];
      // With the microphone off, it still silences a reply or an alarm.
      if (isMuted) return [rest, [INTERRUPT]];
      return [{ ...rest, state: 'listening' }, [INTERRUPT, { type: 'listen', after: 'button' }]];
    case 'recorded': {
      const send: Effect = { type: 'send', recording: input.recording };
      const next: Machine = { ...machine, state: 'thinking', isWaiting: true, asked: false };
      return [next, state === 'listening' ? [send] : [INTERRUPT, send]];
    }
    case 'silence':
    case 'mic-lost':
      return state === 'listening' ? [rest, []] : same;
    case 'phrase-only':
      if (!isWaiting) return same;
      if (isMuted) return [rest, []];
      // An alarm has begun meanwhile, and would be taken for the request.
      if (state === 'speaking') return [{ ...machine, isWaiting: false }, []];
      return [{ ...rest, state: 'listening' }, [{ type: 'listen', after: { phraseEnd: input.to } }]];
    case 'answered': {
      if (!isWaiting) return same;
      const next: Machine = { ...machine, state: 'speaking', isWaiting: false, asked: input.asked };
      return input.isQuiet ? afterReply(next) : [next, []];
    }
    case 'sound':
      return state === 'listening' ? same : [{ ...machine, state: 'speaking' }, []];
    case 'quiet':
      if (state !== 'speaking') return same;
      return isWaiting ? [{ ...machine, state: 'thinking' }, []] : afterReply(machine);
    case 'deadline':
      return [rest, state === 'listening' ? [] : [INTERRUPT]];
    case 'stop':
      return [rest, [{ type: 'cancel' }]];
    case 'mute':
    case 'unmute': {
      const isOff = input.type === 'mute';
      if (isOff === isMuted) return same;
      return [state === 'thinking' || state === 'speaking' ? { ...machine, isMuted: isOff } : atRest(isOff), []];
    }
  }
}

function afterReply({ asked, isMuted, followUps }: Machine): Step {
  if (!asked || isMuted || followUps >= MAX_FOLLOW_UPS) return [atRest(isMuted), []];
  return [{ ...atRest(false), state: 'listening', followUps: followUps + 1 }, [{ type: 'listen', after: 'question' }]];
}
