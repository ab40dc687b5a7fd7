import { voiceSettings } from '../../../device/settings/voice.ts';
import { minScoreOf } from '../../../device/voice/audio-input.ts';
import { FRAME_SAMPLES } from '../../../device/voice/capture/ring-buffer.ts';
import { listeningAfter, type Wake } from '../../../device/voice/turn/listening.ts';
import { Hearing, type Recording } from '../../../device/voice/turn/speech-detector.ts';
import { Ears } from '../../../device/voice/wake/engine-host.ts';
import { toIntegers } from '../../../src/audio/wav.ts';
import { createLogger } from '../../../src/base/log.ts';
import { modelPath, VAD } from '../../../src/speech/catalog.ts';
import { MODELS } from './speakers.ts';

export interface Listener {
  /** Each wake, with the recording that would have gone to the platform. */
  hear(sound: Float32Array): Promise<{ wake: Wake; recording?: Recording }[]>;
  close(): Promise<void>;
}

/** The device's own hearing at its default settings, fed faster than real time. */
export async function openListener(phrase: string): Promise<Listener> {
  const models = {
    vad: modelPath(VAD, MODELS),
    wake: modelPath(voiceSettings.wakeModel.read([]), MODELS),
    phrases: [phrase],
  };
  const ears = new Ears(models, createLogger('warn', console.error));
  await ears.opened;
  let wakes: Awaited<ReturnType<Listener['hear']>> = [];
  const hearing: Hearing = new Hearing({
    ears,
    phrases: [phrase],
    minScore: minScoreOf(voiceSettings.wakeSensitivity.read([process.env.LINX_WAKE_SENSITIVITY ?? []].flat())),
    silenceSeconds: voiceSettings.endSilence.read([]),
    isSayingOwnName: () => false,
    onWake(wake: Wake): void {
      wakes.push({ wake });
      hearing.listen(listeningAfter(wake, hearing.now, false));
    },
    onListened: (recording) => Object.assign(wakes.at(-1) ?? {}, { recording }),
  });
  return {
    async hear(sound: Float32Array): ReturnType<Listener['hear']> {
      wakes = [];
      for (let at = 0; at < sound.length; at += FRAME_SAMPLES) {
        hearing.take(Buffer.from(toIntegers(sound.subarray(at, at + FRAME_SAMPLES)).buffer));
        await hearing.settled();
      }
      return wakes;
    },
    close: () => ears.close(),
  };
}
