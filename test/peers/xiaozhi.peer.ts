import { expect, test } from 'vitest';
import { ROOT, startProgram } from '../support/binaries.ts';
import { startForBoards, VOICE } from '../support/boards.ts';
import { scriptedModel, toolCall } from '../support/model.ts';
import { PYTHON } from './places.ts';

test('xiaozhi-sdk pairs, is heard, has its own tool called, and hears the reply', async (context) => {
  const model = await scriptedModel();
  const { url, api, user } = await startForBoards(context, { llmUrl: model.url, llmModel: 'scripted' });
  api.next.push('light the lamp, would you');
  model.next.push(({ tools }) => [toolCall(tools.find(({ function: { name } }) => /lamp/.test(name)).function.name)]);
  model.next.push(['The lamp is on.']);
  const { output } = startProgram(PYTHON, [`${ROOT}test/peers/xiaozhi_client.py`, `${url}/xiaozhi/ota/`]);
  const told = () => output.stdout.split('\n').slice(0, -1).map(JSON.parse);
  await expect.poll(() => told()[0] ?? output.stderr).toHaveProperty('code');
  await user.ok('POST', '/v1/pairings/claim', { code: told()[0].code, agent_id: user.agent.id });
  await expect.poll(() => (told().at(-1).hz ? told().at(-1) : output)).toEqual({ hz: VOICE });
  expect(told().flatMap(({ type, text, lamp }) => lamp ?? (type !== 'llm' && text ? text : []))).toEqual([
    'light the lamp, would you',
    'on',
    'The lamp is on.',
  ]);
});
