import type { Language } from '../language/languages.ts';
import type { ContentEvent } from '../playback/plan.ts';
import type { EndReason, QueueEvent } from '../playback/queue.ts';

/** What happens in any kind of speaker. */
export type SpeakerEvent =
  | { event: 'settings.changed'; language: Language; time_zone: string; wake_phrases: string[] }
  | QueueEvent
  | { event: 'role.changed'; role_prompt: string }
  | { event: 'volume.changed'; level: number }
  | { event: 'alarm.set'; id: string; label: string; at: string }
  | {
      event: 'alarm.cancelled' | 'alarm.paused' | 'alarm.resumed' | 'alarm.rang' | 'alarm.ended' | 'alarm.missed';
      id: string;
      label: string;
    }
  | { event: 'do_not_disturb.changed'; on: boolean }
  | { event: 'say'; text: string }
  | { event: 'speech.started'; text: string; voice: string; synthesis_ms: number }
  | { event: 'speech.ended'; text: string; reason: EndReason; cause?: string }
  | { event: 'clip.started'; mime_type: string }
  | { event: 'clip.ended'; mime_type: string; reason: EndReason; cause?: string }
  | ContentEvent
  | { event: 'func.skipped'; name: string; reason: string };

export interface Events {
  emit(event: SpeakerEvent): void;
}
