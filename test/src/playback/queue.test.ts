import { expect, onTestFinished, test, vi } from 'vitest';
import { Queue } from '../../../src/playback/queue.ts';

function queueOf(...titles) {
  const [tracks, events] = [[], []];
  const player = { play: (_url, listener) => tracks.push(listener), stop() {}, setPaused() {} };
  const queue = new Queue(player, { onEvent: ({ event, title }) => events.push(`${event} ${title}`) });
  for (const title of titles) queue.append({ audio_url: `http://127.0.0.1/${title}`, title });
  return { queue, tracks, events };
}

test('each track starts when the one before has ended', () => {
  const { tracks, events } = queueOf('a', 'b');
  tracks[0].started();
  tracks[0].ended();
  tracks[1].started();
  expect(events).toEqual(['play.started a', 'play.ended a', 'play.started b']);
});

test('a paused track that fails leaves the next one paused', () => {
  const { queue, tracks } = queueOf('a', 'b');
  queue.setPaused(true);
  tracks[0].ended('lost');
  expect(queue.playing).toMatchObject({ title: 'b', state: 'paused' });
});

test('after four failures in a row, the next track waits a second', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { tracks } = queueOf(...'abcde');
  for (let at = 0; at < 4; at++) tracks[at].ended('lost');
  expect(tracks).toHaveLength(4);
  vi.advanceTimersByTime(1000);
  expect(tracks).toHaveLength(5);
});
