import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { startPlatform } from '../../../support/platform.ts';

test('OpenAPI has every route, with the rules that check it', async () => {
  const { url, platform } = await startPlatform();
  const { paths, servers } = await (await fetch(`${url}/openapi.json`)).json();
  const operations = Object.values(paths).flatMap(Object.values);
  expect([servers, new Set(operations.map(({ operationId }) => operationId)).size]).toEqual([
    [{ url }],
    platform.routes.length,
  ]);
  expect(paths['/v1/mcps'].post.requestBody.content['application/json'].schema).toMatchObject({
    required: ['name', 'desc', 'mcp_id'],
    properties: { name: { maxLength: 100 } },
  });
  expect(paths['/v1/agents/{agent_id}/mcps'].get.parameters).toMatchObject([
    { name: 'agent_id', in: 'path' },
    { name: 'include_unselected', in: 'query' },
  ]);
});

test.for(['/docs', '/docs/'])('%s needs nothing from another host', async (path) => {
  const { url } = await startPlatform();
  const page = await fetch(`${url}${path}`);
  expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
  const files = [...(await page.text()).matchAll(/="(\.[^"]+)"/g)].map(([, file]) =>
    fetch(new URL(file, page.url)).then((response) => response.text()),
  );
  expect(await Promise.all(files)).toEqual(
    ['.swagger-ui', 'SwaggerUIBundle', 'openapi.json'].map((part) => expect.stringContaining(part)),
  );
});

test("a request that offers h2c, as Java's client does, keeps its body", async () => {
  const { url, addUser } = await startPlatform();
  const headers = { Authorization: `Bearer ${(await addUser('ann')).token}`, Connection: 'Upgrade', Upgrade: 'h2c' };
  const [response] = await once(
    request(`${url}/v1/agents`, { method: 'POST', headers }).end('{"name":"a"}'),
    'response',
  );
  expect(await json(response)).toMatchObject({ data: { name: 'a' } });
});
