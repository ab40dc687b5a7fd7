import { expect, test } from 'vitest';
import { serve } from '../../support/http.ts';
import { guardedServer } from '../../support/oauth.ts';
import { startGateway } from '../../support/upstreams.ts';

test('an authorization server that never answers is named, and is asked only once', async () => {
  const [silent, { user }] = [await serve(() => {}), await startGateway()];
  const server = await guardedServer({
    userOf: () => undefined,
    about: () => ({ authorization_servers: [silent.url] }),
  });
  const { id } = await user.subscribe('notes', server.url);
  expect([(await user.send('POST', `/v1/mcps/${id}/sign-in`)).detail, silent.requests.length]).toEqual([
    `${new URL(silent.url).host} did not answer within 10 s`,
    1,
  ]);
});
