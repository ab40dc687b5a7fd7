import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { listeningAfter } from '../../../../device/voice/turn/listening.ts';
import { SpeechDetector } from '../../../../device/voice/turn/speech-detector.ts';

test('no check begins while the VAD is behind the microphone', async () => {
  const lags = [];
  let judged = 0;
  const speechProbability = () => (engines.last = engines.last.then(() => sleep(0)).then(() => ++judged && 1));
  const engines = {
    canWake: true,
    last: Promise.resolve(),
    speechProbability,
    detect: async () => void lags.push(detector.now - judged),
  };
  const detector = new SpeechDetector({ engines, phrases: ['Hello Linxbox'], isSayingOwnName: () => false });
  detector.write(Buffer.alloc(300 * 1024));
  await detector.settled();
  expect([lags.length > 0, Math.max(...lags) <= 5]).toEqual([true, true]);
});

test.for([0.3, 0.6])(
  'with %s s of silence to end a request, talk just before the phrase is not taken for it',
  async (silenceSeconds) => {
    const marks = `${'.'.repeat(10)}${'S'.repeat(6)}${'.'.repeat(20)}${'S'.repeat(60)}${'.'.repeat(40)}`;
    let [judged, recording] = [0, undefined];
    const engines = {
      canWake: true,
      speechProbability: async () => Number(marks[judged++] === 'S'),
      detect: async () => ({ phrase: 'Hello Linxbox', score: 0, isAlone: false }),
    };
    const detector = new SpeechDetector({
      engines,
      phrases: ['Hello Linxbox'],
      minScore: -7,
      silenceSeconds,
      isSayingOwnName: () => false,
      onWake: (wake) => detector.listen(listeningAfter(wake, detector.now, false)),
      onListened: (heard) => (recording ??= heard),
    });
    for (const _ of marks) {
      detector.write(Buffer.alloc(1024, 1));
      await detector.settled();
    }
    expect(recording.to).toBeGreaterThan(marks.lastIndexOf('S'));
  },
);
