import { z } from 'zod';
import { forbidden } from '../../base/errors.ts';
import {
  type Accounts,
  type AccountView,
  accountName,
  accountView,
  type NewAccount,
} from '../../registry/accounts/accounts.ts';
import { newPassword } from '../../registry/accounts/passwords.ts';
import { holdings } from '../../registry/accounts/removal.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import { dayUsage, type Usage } from '../../registry/models/usage.ts';
import { nothing, type Route, route } from './route.ts';

const listed = accountView.extend({ tokens_today: z.int() });
export type ListedAccount = z.output<typeof listed>;

export interface AccountOptions {
  accounts: Accounts;
  agents: Agents;
  usage: Usage;
  defaultCap: number | undefined;
}

/** Adds an account with a first agent, so that its user can pair a speaker at once. */
export async function addWithAgent(accounts: Accounts, agents: Agents, fields: NewAccount): Promise<AccountView> {
  const account = await accounts.add(fields);
  await agents.create(account.id, { name: 'Linxbox' }, true);
  return account;
}

export function accountRoutes({ accounts, agents, usage, defaultCap }: AccountOptions): Route[] {
  const view = async (account: AccountView): Promise<ListedAccount> => ({
    ...account,
    tokens_today: await usage.tokensToday(account.id),
  });
  return [
    route({
      method: 'GET',
      path: '/v1/usage',
      summary: "Your account's use of models, by day",
      data: z.object({ daily_tokens: z.int().nullable().describe('The cap that holds'), days: z.array(dayUsage) }),
      handle: async ({ account }) => ({
        daily_tokens: (await accounts.get(account.id)).daily_tokens ?? defaultCap ?? null,
        days: await usage.recent(account.id),
      }),
    }),
    route({
      method: 'GET',
      path: '/v1/accounts',
      access: 'admin',
      summary: 'For admins: list the accounts, with their use of models',
      data: z.object({ accounts: z.array(listed) }),
      async handle() {
        const [all, used] = [await accounts.list(), await usage.allTokensToday()];
        return { accounts: all.map((account) => ({ ...account, tokens_today: used.get(account.id) ?? 0 })) };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/accounts/:account_id',
      access: 'admin',
      summary: 'For admins: get an account, and the names of what it has',
      data: listed.extend({ holdings }),
      handle: async ({ params: { account_id } }) => ({
        ...(await view(await accounts.get(account_id))),
        holdings: await accounts.holdings(account_id),
      }),
    }),
    route({
      method: 'POST',
      path: '/v1/accounts',
      access: 'admin',
      summary: 'For admins: add an account, with one agent',
      body: z.object({ name: accountName, password: newPassword, admin: z.boolean().default(false) }),
      data: listed,
      handle: async ({ body }) => view(await addWithAgent(accounts, agents, body)),
    }),
    route({
      method: 'PUT',
      path: '/v1/accounts/:account_id',
      access: 'admin',
      summary:
        "For admins: rename or disable an account, make it an admin, cap its use of models, or reset another's password",
      body: accountView
        .pick({ admin: true, disabled: true, daily_tokens: true })
        .extend({ name: accountName, password: newPassword })
        .partial(),
      data: listed,
      async handle({ account, params: { account_id }, body }) {
        if (account_id === account.id && (body.disabled || body.password)) {
          throw forbidden('you cannot disable yourself, and PUT /v1/password changes your own password');
        }
        return view(await accounts.update(account_id, body));
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/accounts/:account_id',
      access: 'admin',
      summary: 'For admins: delete an account, with all that it has',
      data: nothing,
      handle: ({ params }) => accounts.delete(params.account_id).then(() => ({})),
    }),
  ];
}
