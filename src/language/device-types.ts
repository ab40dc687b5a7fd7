/** What a device says, prints and listens for without its platform. */
export interface DeviceText {
  /** The default, as `parseWakePhrase` would write it. */
  wakePhrase: string;
  /** Whole requests that stop all sound. A device understands those of every language. */
  stopPhrases: string[];
  /** Earlier speech that makes Whisper likelier to recognise the stop phrases. */
  stopHint: string;
  alarms: { timer: string; alarm: string; missed(what: string): string };
  pairing: { code(digits: string): string; paired: string; noPlatform: string };
  /** Said when a spoken turn gets no answer. */
  turn: { unreachable: string; failed: string };
  events: EventLabels;
}

/** The words of the lines that are printed for events. */
export type EventLabels = Record<
  | ('started' | 'finished' | 'stopped' | 'failed' | 'paused' | 'resumed')
  | ('volume' | 'role' | 'ownRole' | 'skipped' | 'received')
  | ('code' | 'listening' | 'wakeReady' | 'muted' | 'unmuted'),
  string
>;

/** The prompt of the all-in-one `linxbox` command. */
export interface LauncherText {
  welcome(platformUrl: string): string;
  consoleLink(link: string): string;
  certificate(fingerprint: string): string;
  voiceReady: string;
  voiceNeedsModels: string;
  /** In lower case. The prompt understands those of every language. */
  commands: { console: string[]; quit: string[] };
}
