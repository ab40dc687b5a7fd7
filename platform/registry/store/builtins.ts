import { CONSOLE_TEXT } from '../../../src/language/packs.ts';
import { type Db, stamp } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import { listingColumns } from './servers.ts';
import { SHIPPED } from './shipped.ts';
import { BUILTIN_TEMPLATE } from './template.ts';

export interface Builtin {
  id: string;
  /** The service's name. It is also its id in the store, so that scripts can refer to it. */
  name: string;
  description: string;
}

/** The store entry through which an agent uses its account's pipes. */
export const LOCAL: Builtin = {
  id: 'local',
  name: 'linx-local',
  description: 'Your own MCP servers, connected through the proxy',
};

/** The alias prefix of a device's own servers when `linx-local` is not bound. No instance may have it. */
export const LOCAL_PREFIX = 'local';

/** Writes the store entries that come with Linxbox. */
export async function listOwnEntries(db: Db, vault: Vault, builtins: readonly Builtin[]): Promise<void> {
  const entries = [
    ...builtins.map(({ id, name, description }) => ({
      ...listingColumns(
        { name, desc: description, tags: ['built-in'], logo_url: '', document_url: '' },
        translationsOf(name, ['built-in']),
      ),
      id: name,
      builtin: id,
    })),
    ...SHIPPED.map(({ id, sse, ...listing }) => ({
      ...listingColumns({ ...listing, logo_url: '' }, translationsOf(id, listing.tags)),
      id,
      sealed_template: vault.seal({
        types: ['sse'],
        sse: { ...BUILTIN_TEMPLATE.sse, type: 0, transport_type: 1, ...sse },
      }),
    })),
  ];
  // Built-in entries have their own name scope, so that they never block a name that an admin wants.
  const common = { content: '', is_private: 0, name_scope: 'linxbox', status: 'published' } as const;
  await db.transaction().execute(async (tx) => {
    for (const entry of entries) {
      await tx
        .insertInto('servers')
        .values({ ...stamp(), ...common, ...entry })
        .onConflict((conflict) => conflict.column('id').doUpdateSet(entry))
        .execute();
    }
  });
}

/** All that the console calls one of these entries, in every language, so that a search finds what is shown. */
function translationsOf(id: string, tags: string[]): string[] {
  const keys = Object.entries(CONSOLE_TEXT.en.store.tags).flatMap(([key, tag]) => (tags.includes(tag) ? key : []));
  return Object.values(CONSOLE_TEXT).flatMap(({ store }) => [
    ...Object.values(Reflect.get(store.builtIns, id) ?? {}),
    store.descriptions[id] ?? '',
    ...keys.map((key) => Reflect.get(store.tags, key)),
  ]);
}
