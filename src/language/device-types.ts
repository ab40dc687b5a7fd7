/** What a device says, prints and listens for without its platform. */
export interface DeviceText {
  /** The default, as `parseWakePhrase` would write it. */
  wakePhrase: string;
  /** Whole requests that stop all sound. A device understands those of every language. */
  stopPhrases: string[];
  whisper: WhisperWakeText;
  alarms: { timer: string; alarm: string; missed(what: string): string };
  pairing: { code(digits: string): string; paired: string; noPlatform: string };
  /** Said when a spoken turn gets no answer. */
  turn: { unreachable: string; failed: string };
  events: EventLabels;
}

/**
 * What the Whisper wake engine needs of a language. The contexts and penalties were tuned on the synthetic voices of
 * the voice benchmarks.
 */
export interface WhisperWakeText {
  /** Follows the phrase in Whisper's context. If that ended with the phrase, Whisper would often skip it as written. */
  afterPhrase: string;
  fullStop: string;
  /** In nats, taken off every score. Some languages score higher than others, whether or not the phrase was said. */
  penalty: number;
  /** In nats, also taken off for each token by which a phrase is shorter than usual. */
  penaltyPerMissingToken: number;
  /** A context that makes Whisper likelier to recognise the stop phrases. */
  stopHint: string;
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
