import { z } from 'zod';
import { instanceIn, type SignInFlow } from '../../gateway/sign-in/flow.ts';
import type { ResolveInstance } from './instance-call.ts';
import { nothing, type Route, route } from './route.ts';

const credential = z
  .string()
  .trim()
  .regex(/^[!-~]{0,2000}$/, 'give it alone, in ASCII')
  .optional();

/** An instance's OAuth sign-in at its server. */
export function signInRoutes(flow: SignInFlow, resolve: ResolveInstance): Route[] {
  return [
    route({
      method: 'POST',
      path: '/v1/mcps/:mcp_id/sign-in',
      summary: "Start an OAuth sign-in at an instance's server",
      body: z.object({
        client_id: credential.describe('Of an OAuth app of your own, for a server that needs one. It is kept'),
        client_secret: credential,
      }),
      data: z.object({ url: z.string().describe('Open it in a browser') }),
      async handle(request) {
        const { client_id, client_secret } = request.body;
        const client = client_id ? { client_id, client_secret: client_secret || undefined } : undefined;
        return { url: await flow.start(...(await resolve(request)), client) };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/sign-ins',
      summary: 'Finish a sign-in that this account started',
      body: z.object({
        query: z.string().max(16_000).describe('The query with which the browser came to /oauth/callback'),
      }),
      data: z.object({ mcp_id: z.string() }),
      async handle(request) {
        const answer = new URLSearchParams(request.body.query);
        const params = { mcp_id: instanceIn(answer.get('state') ?? '') };
        const [upstream] = await resolve({ ...request, params });
        await flow.finish(upstream, answer);
        return params;
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/mcps/:mcp_id/sign-in',
      summary: "Erase an instance's sign-in",
      data: nothing,
      async handle(request) {
        await flow.signOut((await resolve(request))[0]);
        return {};
      },
    }),
  ];
}
