import { expect, onTestFinished, test, vi } from 'vitest';
import { Conversation } from '../../../src/speaker/conversation.ts';

test('a conversation lasts while its track plays, and for two quiet minutes after that', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const conversation = new Conversation();
  const idAfter = (seconds) => {
    vi.advanceTimersByTime(1000 * seconds);
    return conversation.turn(async () => conversation.id);
  };
  const first = await idAfter(0);
  conversation.notePlayer(true);
  expect(await idAfter(180)).toBe(first);
  vi.advanceTimersByTime(180_000);
  conversation.notePlayer(false);
  expect(await idAfter(119)).toBe(first);
  expect(await idAfter(121)).not.toBe(first);
});
