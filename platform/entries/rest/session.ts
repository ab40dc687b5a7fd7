import { z } from 'zod';
import { VERSION } from '../../../src/base/version.ts';
import { ApiError } from '../../base/errors.ts';
import type { SessionCookie } from '../../http/cookie.ts';
import { type Accounts, accountName, accountView } from '../../registry/accounts/accounts.ts';
import { newPassword } from '../../registry/accounts/passwords.ts';
import { deadLink, type SignIn } from '../../registry/accounts/sign-in.ts';
import type { Tokens } from '../../registry/accounts/tokens.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import { addWithAgent } from './accounts.ts';
import { openRoute, type Route, route } from './route.ts';

const session = z.object({
  account: accountView.nullable().describe('Null while nobody is signed in'),
  needs_setup: z.boolean().describe('There is no admin yet'),
  version: z.string(),
});
export type SessionView = z.output<typeof session>;
const secret = z.string().max(200);

export interface SessionOptions {
  accounts: Accounts;
  agents: Agents;
  tokens: Tokens;
  signIn: SignIn;
}

/** Signing in and out. A session's cookie opens what an API key does. */
export function sessionRoutes({ accounts, agents, tokens, signIn }: SessionOptions): Route[] {
  const view = async (accountId: string | undefined): Promise<SessionView> => ({
    account: accountId ? await accounts.get(accountId) : null,
    needs_setup: !(await accounts.hasAdmin()),
    version: VERSION,
  });
  const signedIn = async (cookie: SessionCookie): Promise<string | undefined> => {
    const token = cookie.read();
    return token ? (await tokens.accountOf(token, 'session').catch(nobodyIfRefused))?.id : undefined;
  };
  const enter = async (accountId: string, cookie: SessionCookie): Promise<SessionView> => {
    cookie.write(await signIn.open(accountId));
    return view(accountId);
  };
  return [
    openRoute({
      method: 'GET',
      path: '/v1/session',
      summary: 'Tell who is signed in',
      data: session,
      handle: async ({ cookie }) => view(await signedIn(cookie)),
    }),
    openRoute({
      method: 'POST',
      path: '/v1/session',
      summary: 'Sign in with a password, and get a cookie',
      body: z.object({ name: z.string().max(200), password: secret }),
      data: session,
      async handle({ body, address, cookie }) {
        cookie.refuseOtherSites();
        return enter(await signIn.checkPassword(body.name, body.password, address), cookie);
      },
    }),
    openRoute({
      method: 'POST',
      path: '/v1/session/link',
      summary: "Sign in with a link's token",
      signsIn: true,
      body: z.object({ token: secret }),
      data: session,
      async handle({ body, cookie }) {
        cookie.refuseOtherSites();
        return enter(await signIn.checkLink(body.token), cookie);
      },
    }),
    openRoute({
      method: 'POST',
      path: '/v1/session/setup',
      summary: "Create the first admin, with the token of the first start's link",
      body: z.object({ token: secret, name: accountName, password: newPassword }),
      data: session,
      async handle({ body: { token, ...fields }, cookie }) {
        cookie.refuseOtherSites();
        if (await accounts.hasAdmin()) throw deadLink();
        const admin = await signIn.setUp(token, () => addWithAgent(accounts, agents, { ...fields, admin: true }));
        return enter(admin.id, cookie);
      },
    }),
    openRoute({
      method: 'DELETE',
      path: '/v1/session',
      summary: 'Sign out',
      data: session,
      async handle({ cookie }) {
        cookie.refuseOtherSites();
        const accountId = await signedIn(cookie);
        if (accountId) cookie.refuseOtherAccount(accountId);
        await signIn.close(cookie.read() ?? '');
        cookie.write(undefined);
        return view(undefined);
      },
    }),
    route({
      method: 'PUT',
      path: '/v1/password',
      summary: 'Set your password. It ends your other sessions',
      body: z.object({ password: newPassword, current: secret.default('').describe('Needed if you have one') }),
      data: accountView,
      async handle({ account, body, address, cookie }) {
        if ((await accounts.get(account.id)).has_password)
          await signIn.checkPassword(account.name, body.current, address);
        const changed = await accounts.update(account.id, { password: body.password });
        if (cookie.isUsed) cookie.write(await signIn.open(account.id));
        return changed;
      },
    }),
  ];
}

function nobodyIfRefused(error: unknown): undefined {
  if (!(error instanceof ApiError)) throw error;
  return undefined;
}
