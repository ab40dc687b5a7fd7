import { expect, test } from 'vitest';
import { startPlatform } from '../../../support/platform.ts';

test("unmuting goes back to the caller's own volume, and never to another account's", async () => {
  const { addUser } = await startPlatform();
  const [ann, bob] = [await addUser('ann'), await addUser('bob')];
  const levelAfter = async (user, text, volume) => {
    const state = { playing: null, queued: 0, volume, role_prompt: '', language: 'en' };
    const { funcs } = await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text, state, session_id: 'tab' });
    return funcs[0].arguments.level;
  };
  await levelAfter(ann, 'mute', 90);
  expect([await levelAfter(bob, 'unmute', 0), await levelAfter(ann, 'unmute', 0)]).toEqual([50, 90]);
});
