import { randomBytes } from 'node:crypto';
import type { Command } from 'commander';
import { UserError } from '../../src/base/errors.ts';
import { withSettings } from '../../src/cli/command.ts';
import { toggle } from '../../src/cli/setting.ts';
import type { Account } from '../base/grant.ts';
import { storageSettings } from '../base/settings.ts';
import { warnIfMoved } from '../db/moved.ts';
import type { Db } from '../db/schema.ts';
import { Accounts, accountName } from '../registry/accounts/accounts.ts';
import { Keys } from '../registry/accounts/keys.ts';
import { openEither } from '../storage.ts';

const json = toggle('print JSON');

/** `linx-platform user …`. They work on the database itself, whether or not the platform is serving. */
export function addUserCommands(program: Command): void {
  const user = program.command('user').description('manage accounts');
  withSettings(
    user.command('add <name>').description('make an account, and print its API key'),
    { ...storageSettings, json, admin: toggle('make it a SuperAdmin') },
    ({ settings }, [typed = '']) =>
      withDatabase(settings, async (db) => {
        const [accounts, name] = [new Accounts(db), accountName.safeParse(typed).data];
        if (!name) throw new UserError('A name needs from 1 to 64 characters, on one line.');
        if (await accounts.find(name))
          throw new UserError(`The user "${name}" exists. "user key" gives it another API key.`);
        await printKey(db, await accounts.add({ name, admin: settings.admin }), settings);
      }),
  );
  withSettings(
    user.command('key <name>').description('print a new API key for an account'),
    { ...storageSettings, json, revokeOthers: toggle("end the account's other API keys") },
    ({ settings }, [name = '']) => withDatabase(settings, async (db) => printKey(db, await named(db, name), settings)),
  );
  withSettings(
    user.command('password <name>').description('give an account a new random password, and print it'),
    { ...storageSettings, json },
    ({ settings }, [typed = '']) =>
      withDatabase(settings, async (db) => {
        const [{ id, name }, password] = [await named(db, typed), randomBytes(10).toString('hex')];
        await new Accounts(db).update(id, { password });
        const words = `The new password of ${name}, which can be changed in the console:\n${password}`;
        console.log(settings.json ? JSON.stringify({ id, name, password }) : words);
      }),
  );
}

async function withDatabase(place: Parameters<typeof openEither>[0], work: (db: Db) => Promise<void>): Promise<void> {
  warnIfMoved(place, console.error);
  const db = await openEither(place);
  await work(db).finally(() => db.destroy());
}

async function named(db: Db, name: string): Promise<Account> {
  const account = await new Accounts(db).find(name);
  if (!account) throw new UserError(`There is no user "${name}" in this database. "user add" makes one.`);
  return account;
}

async function printKey(
  db: Db,
  { id, name }: Account,
  flags: { json: boolean; revokeOthers?: boolean },
): Promise<void> {
  const { token } = await new Keys(db).add(id, 'linx-platform user', flags.revokeOthers);
  console.log(flags.json ? JSON.stringify({ id, name, token }) : `The API key of ${name}, shown only now:\n${token}`);
}
