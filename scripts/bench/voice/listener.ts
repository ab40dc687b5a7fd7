// Another checkout's benchmark loads this file to compare with it, so `openListener` keeps its shape.
import { voiceSettings } from '../../../device/settings/voice.ts';
import { Replay } from '../../../device/voice/replay.ts';
import { listeningAfter, type Wake } from '../../../device/voice/turn/listening.ts';
import type { SpeechDetector } from '../../../device/voice/turn/speech-detector.ts';
import { minScoreOf } from '../../../device/voice/wake/wake-engine.ts';
import type { Recording } from '../../../src/listening/request-recorder.ts';
import { modelPath, VAD } from '../../../src/speech/catalog.ts';
import { MODELS } from './speakers.ts';

export interface Listener {
  /** Each wake, with the recording that would have gone to the platform. */
  hear(sound: Float32Array): Promise<{ wake: Wake; recording?: Recording }[]>;
  close(): Promise<void>;
}

/** The device's own speech detector at its default settings, fed faster than real time. */
export async function openListener(phrase: string): Promise<Listener> {
  const wake = modelPath(voiceSettings.wakeModel.read([]), MODELS);
  const replay = await Replay.open({ vad: modelPath(VAD, MODELS), wake, phrases: [phrase] });
  let wakes: Awaited<ReturnType<Listener['hear']>> = [];
  const detector: SpeechDetector = replay.detector({
    minScore: minScoreOf(voiceSettings.wakeSensitivity.read([process.env.LINX_WAKE_SENSITIVITY ?? []].flat())),
    silenceSeconds: voiceSettings.endSilence.read([]),
    onWake(wake: Wake): void {
      wakes.push({ wake });
      detector.listen(listeningAfter(wake, detector.now, false));
    },
    onListened: (recording) => Object.assign(wakes.at(-1) ?? {}, { recording }),
  });
  return {
    async hear(sound: Float32Array): ReturnType<Listener['hear']> {
      wakes = [];
      await replay.play(sound, detector);
      return wakes;
    },
    close: () => replay.close(),
  };
}
