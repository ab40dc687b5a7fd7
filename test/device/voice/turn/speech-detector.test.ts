import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { namesAny, parseWakePhrase } from '../../../../device/settings/wake-phrase.ts';
import { endOfSpeech, withoutLongPauses } from '../../../../device/voice/turn/end-of-speech.ts';
import { listeningAfter } from '../../../../device/voice/turn/listening.ts';
import { SpeechDetector } from '../../../../device/voice/turn/speech-detector.ts';
import { WakeWindows } from '../../../../device/voice/wake/wake-windows.ts';

/** S is the user, s a far voice, and a dot silence. */
const framesOf = (text) => [...text].map((mark) => ({ isSpeech: mark !== '.', level: { S: 1000, s: 20 }[mark] ?? 1 }));

test.for([
  ['..SSSS...', undefined],
  ['..SSSS....', 10],
  ['..SSS...SSS......', 15],
  ['.........', 'never'],
  ['.S.......', 'never'],
  ['.......SSSS....', 15],
  ['SSSSssssssss', 8],
  ['ssss....', 8],
  ['S'.repeat(40), 30],
])('%s ends at %s', ([text, end]) => {
  expect(endOfSpeech(framesOf(text), { timeout: 8, silence: 4, maxLength: 30 })).toBe(end);
});

test('a long pause is shortened, and no speech is lost', () => {
  const kept = withoutLongPauses(framesOf(`SSS${'.'.repeat(100)}SSS${'.'.repeat(100)}`));
  expect([kept.filter(({ isSpeech }) => isSpeech).length, kept.length < 50]).toEqual([6, true]);
});

function windowsFor(text, isSlow = false) {
  const [windows, taken] = [new WakeWindows(1.6), []];
  for (const [at, mark] of [...text].entries()) {
    windows.add(at, mark === 'S');
    if (!isSlow || at === text.length - 1)
      for (let next = windows.take(); next; next = windows.take()) taken.push(next);
  }
  return taken;
}

test('silence and clicks cost no checks, and a phrase alone is checked as soon as it ends', () => {
  expect(windowsFor(`${'.'.repeat(100)}SSS${'.'.repeat(100)}`)).toEqual([]);
  expect(windowsFor(`${'.'.repeat(20)}${'S'.repeat(30)}${'.'.repeat(99)}`)).toMatchObject([
    { from: 13, to: 56, isClosed: true },
  ]);
});

test('unbroken talk is checked about twice a second, and a slow machine drops what it is late for', () => {
  const talk = 'S'.repeat(1875);
  expect(windowsFor(talk).length / 60).toBeCloseTo(1.6, 1);
  expect(windowsFor(talk, true).length).toBeLessThan(5);
});

test.for([
  ['  hey,   JARVIS! ', 'Hey Jarvis'],
  ['你好， 小智。', '你好小智'],
  ['ｏｋａｙ ｃｏｍｐｕｔｅｒ', 'Okay Computer'],
  ['OFF', 'off'],
])('the wake phrase %j is %j', ([typed, phrase]) => {
  expect(parseWakePhrase(typed)).toBe(phrase);
});

test.for([
  ['hey', /3 to 8 syllables/],
  ['小智', /3 to 8 syllables/],
  ['hello '.repeat(5), /3 to 8 syllables/],
  ['hello r2d2', /numbers spelt out/],
  ['привет друг', /English or Chinese/],
])('the wake phrase %j is refused', ([typed, cause]) => {
  expect(() => parseWakePhrase(typed)).toThrow(cause);
});

test("a reply that holds the speaker's name is known as such", () => {
  const names = (text) => namesAny(text, ['Hello Linxbox', '你好小灵']);
  expect(['Say "hello, LINXBOX".', "Hi, I'm Linx box", '我是小灵。', 'Hello there', '你好'].map(names)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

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

test.for(['Hey Maya', 'Hi Leo', 'Hey Mia', 'Hey Zoe'])('%s is long enough', (phrase) => {
  expect(parseWakePhrase(phrase)).toBe(phrase);
});

test('no window reaches from earlier talk, across a gap, into the phrase', () => {
  const windows = windowsFor(`${'S'.repeat(10)}${'.'.repeat(25)}${'S'.repeat(30)}${'.'.repeat(99)}`);
  expect(windows.map(({ from }) => from)).toEqual([28]);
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
