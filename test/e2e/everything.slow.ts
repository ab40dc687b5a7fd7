import { expect, onTestFinished, test } from 'vitest';
import { start } from '../support/binaries.ts';
import { EVERYTHING, serveEverything } from '../support/everything.ts';
import { startGateway } from '../support/upstreams.ts';

async function reach(user, way) {
  if (!way.startsWith('piped')) return user.subscribe('everything', await serveEverything(way));
  const [, transport] = way.split(' ');
  const words = transport === 'stdio' ? [process.execPath, EVERYTHING, 'stdio'] : [await serveEverything(transport)];
  const pipe = start('linx-device', ['pipe', '--url', await user.endpoint(), '--', ...words]);
  onTestFinished(async () => void (await pipe.kill('SIGTERM')));
  await expect.poll(user.pipes).toHaveLength(1);
  return user.builtin('linx-local');
}

test.for(['sse', 'streamable', 'piped stdio', 'piped sse', 'piped streamable'])(
  'the reference server works, %s',
  async (way) => {
    const { user } = await startGateway();
    await user.bind(await reach(user, way));
    const client = await user.client({ transport: way.endsWith('sse') ? 'sse' : 'streamable' });
    expect(await client.toolNames()).toEqual(expect.arrayContaining(['echo', 'get-sum', 'get-tiny-image']));
    expect(await client.say('echo', { message: '夜上海' })).toBe('Echo: 夜上海');
    expect((await client.callTool({ name: 'get-tiny-image' })).content.map(({ type }) => type)).toContain('image');
    expect(
      (await client.callTool({ name: 'get-structured-content', arguments: { location: 'Chicago' } })).structuredContent,
    ).toHaveProperty('temperature');

    client.removeNotificationHandler('notifications/progress');
    await client.callTool({
      name: 'trigger-long-running-operation',
      arguments: { duration: 0.2, steps: 2 },
      _meta: { progressToken: 7 },
    });
    expect(client.heard('progress').map(({ progress }) => progress)).toEqual([1, 2]);

    const link = (await client.callTool({ name: 'get-resource-links' })).content.find(
      ({ type }) => type === 'resource_link',
    );
    expect((await client.readResource({ uri: link.uri })).contents).toMatchObject([{ uri: link.uri }]);
    const [{ uri }] = (await client.listResources()).resources;
    await client.subscribeResource({ uri });
    await client.say('toggle-subscriber-updates');
    await expect.poll(() => client.heard('resources/updated')).toContainEqual({ uri });

    expect(
      (await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } })).messages[0].content.text,
    ).toContain('Oslo');
    const completed = await client.complete({
      ref: { type: 'ref/prompt', name: 'completable-prompt' },
      argument: { name: 'department', value: 'En' },
    });
    expect(completed.completion.values).toEqual(['Engineering']);
  },
);
