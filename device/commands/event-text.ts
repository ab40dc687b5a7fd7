import { printable, shorten } from '../../src/base/text.ts';
import type { EventLabels } from '../../src/language/device-types.ts';
import type { Language } from '../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../src/language/packs.ts';
import type { DeviceEvent, Events } from '../state/events.ts';

/** Prints each event: as JSON, or else as a line for a person if it needs one. The link's state goes to the log instead. */
export function printEvents(
  device: { events: Events; language: Language },
  asJson: boolean,
  print: (line: string) => void,
): void {
  device.events.subscribe((event) => {
    const line = asJson ? JSON.stringify(event) : printable(describe(event, DEVICE_TEXT[device.language].events) ?? '');
    if (line) print(line);
  });
}

function describe(event: DeviceEvent, words: EventLabels): string | undefined {
  switch (event.event) {
    case 'say':
      return event.text;
    case 'pairing.code':
      return `· ${words.code}: ${event.code} → ${event.url}/`;
    case 'wake.ready':
      return `· ${words.wakeReady}: ${event.phrases.join(' / ')}`;
    case 'voice.state':
      return event.state === 'listening' && event.cause !== 'phrase-only' ? `● ${words.listening}` : undefined;
    case 'heard':
      return event.text && `» ${event.text}`;
    case 'mute.changed':
      return `· ${event.muted ? words.muted : words.unmuted}`;
    case 'play.started':
      return `▶ ${words.started}: ${event.title || event.url}`;
    case 'play.ended':
      return `■ ${words[event.reason]}: ${event.title || event.url}${event.cause ? ` (${event.cause})` : ''}`;
    case 'play.paused':
      return `‖ ${words.paused}: ${event.title || event.url}`;
    case 'play.resumed':
      return `▶ ${words.resumed}: ${event.title || event.url}`;
    case 'volume.changed':
      return `· ${words.volume}: ${event.level}`;
    case 'role.changed':
      return `· ${words.role}: ${shorten(event.role_prompt, 100) || words.ownRole}`;
    case 'clip.ended':
      return event.cause && `■ ${words.failed}: ${event.mime_type} (${event.cause})`;
    case 'func.skipped':
      return `· ${words.skipped}: ${event.name} (${event.reason})`;
    case 'content.reported':
      return `· ${words.received}: ${event.type} ${event.uri ?? event.mime_type ?? ''}`;
    default:
      return undefined;
  }
}
