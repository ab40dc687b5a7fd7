import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { RequestRecorder } from '../../../../src/listening/request-recorder.ts';
import { RingBuffer } from '../../../../src/listening/ring-buffer.ts';

/** Each mark is a frame: S is speech, s soft speech, and a dot silence. `--end-silence` is 19 of them. The platform takes `delay`. */
async function record(marks, endings, { delay = 2, ...listening } = {}) {
  const [buffer, asked] = [new RingBuffer(), []];
  let outcome: unknown;
  const recorder = new RequestRecorder({ from: 0, speechFrom: 0, seconds: 6, ...listening }, buffer, {
    silenceSeconds: 0.6,
    endingOf: (recording, signal) =>
      new Promise((answer) => asked.push({ recording, signal, answer, due: buffer.end + delay })),
    onListened: (recording) => (outcome = { recording, at: buffer.end }),
  });
  for (const mark of marks + '.'.repeat(200)) {
    if (outcome) break;
    buffer.add({ samples: Int16Array.of(buffer.end), level: mark === 'S' ? 8000 : 400, isSpeech: mark !== '.' });
    recorder.advance();
    for (const [index, { answer, due }] of asked.entries()) if (due === buffer.end) answer(endings[index]);
    await tick();
  }
  return { ...outcome, asked };
}

const WORD = 'S'.repeat(10);

test.for([
  ['whole', 12],
  ['open', 19],
  [undefined, 19],
  ['unfinished', 38],
])('after words that are %s, a pause of %s frames ends the request', async ([ending, pause]) => {
  expect((await record(WORD, [ending])).at).toBe(10 + pause);
});

test('it listens on for a slow platform, up to the longest pause, and the recognition is left to finish', async () => {
  const { at, asked } = await record(WORD, ['whole'], { delay: 50 });
  expect([at, asked[0].signal.aborted]).toEqual([48, false]);
});

test('the turn is sent the very samples that were recognised early', async () => {
  const { recording, asked } = await record(WORD, ['open']);
  expect(asked.map((each) => each.recording.samples)).toEqual([recording.samples]);
});

test('when the user goes on, the early recognition is given up, and its late answer ends nothing', async () => {
  const { at, asked } = await record(`${WORD}${'.'.repeat(25)}${WORD}`, ['whole', 'open'], { delay: 22 });
  expect([at, asked.map(({ signal }) => signal.aborted)]).toEqual([45 + 28, [true, false]]);
});

test('a long pause in an unfinished request is waited out, and the rest is in the recording', async () => {
  const { at, recording } = await record(`${WORD}${'.'.repeat(30)}${WORD}`, ['unfinished', 'open']);
  expect([at, recording.samples.includes(49)]).toEqual([50 + 19, true]);
});

test.for([
  ['the wake engine', true, undefined, 94],
  ['the platform', false, 'empty', 94],
  ['the wake engine, wrongly,', true, 'whole', 12],
])('when %s hears the phrase alone, the wait suits the words', async ([, isAlone, ending, pause]) => {
  expect((await record(WORD, [ending], { phrase: 'Alexa', phraseBy: 16, isAlone })).at).toBe(10 + pause);
});

test.for([
  [true, undefined],
  [false, 'empty'],
])('a soft request counts after a phrase that was shouted alone (%#)', async ([isAlone, ending]) => {
  const marks = `${WORD}${'.'.repeat(30)}${'s'.repeat(20)}`;
  const { at, recording } = await record(marks, [ending, 'open'], { phrase: 'Alexa', phraseBy: 16, isAlone });
  expect([at, recording.samples.includes(59)]).toEqual([60 + 19, true]);
});

test('a platform that cannot tell is asked only once in a request', async () => {
  expect((await record(`${WORD}${'.'.repeat(15)}`.repeat(3), [])).asked).toHaveLength(1);
});
