import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { house } from '../../support/house.ts';

test("each phrase in the manual's table reaches a tool of its row", async () => {
  const [table] = /^\| English.*?\n\n/ms.exec(readFileSync('docs/services.md', 'utf8'));
  const { user } = await house({ rooms: ['hall', 'kitchen', '卧室'] });
  const playing = { url: 'http://127.0.0.1/a.mp3', title: 'A', state: 'playing' };
  const state = { playing, queued: 1, volume: 50, role_prompt: '', language: 'en' };
  const missed = [];
  for (const row of table.trim().split('\n').slice(2)) {
    const [, english, chinese, tools] = row.split('|');
    // "…" stands for an address or a message.
    for (const text of `${english};${chinese}`.split(/[;；]/).filter((phrase) => !phrase.includes('…'))) {
      const { calls, pending, reply } = await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text, state });
      if (![...calls, pending].some((call) => call && tools.includes(`\`${call.name}`)))
        missed.push(`${text} → ${reply}`);
    }
  }
  expect(missed).toEqual([]);
});
