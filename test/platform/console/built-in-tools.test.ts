import { expect, test } from 'vitest';
import { builtInTools } from '../../../src/language/zh/console/built-in-tools.ts';
import { startPlatform } from '../../support/platform.ts';

test('each built-in tool is described in Chinese', async () => {
  const user = await (await startPlatform()).addUser('ann');
  const { tools } = await user.ok('GET', `/v1/agents/${user.agent.id}/tools`);
  expect(Object.keys(builtInTools).sort()).toEqual(tools.map(({ own_name }) => own_name).sort());
});
