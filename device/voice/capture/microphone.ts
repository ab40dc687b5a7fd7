import { createRequire } from 'node:module';
import { RATE } from '../../../src/audio/wav.ts';
import { SupervisedProcess } from '../../../src/base/supervised-process.ts';
import { inputOf } from '../../audio/cards.ts';

const QUIET_MS = 3000;

export interface Microphone {
  start(): void;
  /** Resolves when nothing is being captured. */
  stop(): Promise<void>;
}

export interface MicrophoneListener {
  /** Mono 16-bit samples, cut anywhere. */
  onAudio(chunk: Buffer): void;
  onFailure(cause: string): void;
}

/** One long-lived capture. Opening the card for each turn would be slow, and would find it still busy from the last. */
export function alsaMicrophone(device: string, { onAudio, onFailure }: MicrophoneListener): Microphone {
  const load = createRequire(import.meta.url);
  return new SupervisedProcess({
    name: 'arecord',
    launch(): ReturnType<Recorder['record']>['process'] {
      const { record }: Recorder = load('node-record-lpcm16');
      return record({ recorder: load.resolve('#arecord'), device: inputOf(device), sampleRate: RATE }).process;
    },
    aptPackage: 'alsa-utils',
    quietMs: QUIET_MS,
    onOutput: onAudio,
    onFailure,
  });
}

type Recorder = typeof import('node-record-lpcm16').default;
