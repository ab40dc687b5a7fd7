import { voiceSettings } from '../../../device/settings/voice.ts';
import { FRAME_SAMPLES } from '../../../device/voice/capture/ring-buffer.ts';
import { listeningAfter, type Wake } from '../../../device/voice/turn/listening.ts';
import { type Recording, SpeechDetector } from '../../../device/voice/turn/speech-detector.ts';
import { EngineHost } from '../../../device/voice/wake/engine-host.ts';
import { minScoreOf } from '../../../device/voice/wake/wake-engine.ts';
import { toIntegers } from '../../../src/audio/wav.ts';
import { createLogger } from '../../../src/base/log.ts';
import { modelPath, VAD } from '../../../src/speech/catalog.ts';
import { MODELS } from './speakers.ts';

export interface Listener {
  /** Each wake, with the recording that would have gone to the platform. */
  hear(sound: Float32Array): Promise<{ wake: Wake; recording?: Recording }[]>;
  close(): Promise<void>;
}

/** The device's own speech detector at its default settings, fed faster than real time. */
export async function openListener(phrase: string): Promise<Listener> {
  const models = {
    vad: modelPath(VAD, MODELS),
    wake: modelPath(voiceSettings.wakeModel.read([]), MODELS),
    phrases: [phrase],
  };
  const engines = new EngineHost(models, createLogger('warn', console.error));
  await engines.opened;
  let wakes: Awaited<ReturnType<Listener['hear']>> = [];
  const detector: SpeechDetector = new SpeechDetector({
    engines,
    phrases: [phrase],
    minScore: minScoreOf(voiceSettings.wakeSensitivity.read([process.env.LINX_WAKE_SENSITIVITY ?? []].flat())),
    silenceSeconds: voiceSettings.endSilence.read([]),
    isSayingOwnName: () => false,
    onWake(wake: Wake): void {
      wakes.push({ wake });
      detector.listen(listeningAfter(wake, detector.now, false));
    },
    onListened: (recording) => Object.assign(wakes.at(-1) ?? {}, { recording }),
  });
  return {
    async hear(sound: Float32Array): ReturnType<Listener['hear']> {
      wakes = [];
      for (let at = 0; at < sound.length; at += FRAME_SAMPLES) {
        detector.write(Buffer.from(toIntegers(sound.subarray(at, at + FRAME_SAMPLES)).buffer));
        await detector.settled();
      }
      return wakes;
    },
    close: () => engines.close(),
  };
}
