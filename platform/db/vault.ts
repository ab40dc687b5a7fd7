import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { UserError } from '../../src/base/errors.ts';
import { readJson } from '../../src/base/json.ts';
import { writeJson } from '../../src/base/long-integer.ts';
import { readFact, writeFact } from './facts.ts';
import { isPostgres } from './migrations/long-keys.ts';
import type { Db } from './schema.ts';
import { type SecretPlace, secretFile, secretKey } from './secret.ts';

const CIPHER = 'aes-256-gcm';
const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts what may hold a key, so that the database alone gives none away. */
export class Vault {
  readonly #key: Buffer;

  /** A lost or swapped key stops start-up: going on would seal new rows with a key that opens none of the old. */
  static async open(db: Db, place: SecretPlace): Promise<Vault> {
    const sample = (await readFact(db, 'key_check')) ?? (await anySealed(db));
    const file = secretFile(place);
    const fix = isPostgres(db)
      ? 'Give --secret-key-file the secret key that this database has been served with'
      : "Restore it from the database's backup";
    const refusal = (fault: string): UserError =>
      new UserError(`${file} ${fault}, so the stored keys cannot be read. ${fix}.`);
    if (sample && !existsSync(file)) throw refusal('is missing');
    const vault = new Vault(secretKey(place, 'vault'));
    try {
      if (sample) vault.unseal(sample);
    } catch {
      throw refusal('belongs to another database');
    }
    // A database that is apart from its key is tied to it at once, and not only by what is sealed in it later.
    if (!sample && isPostgres(db)) await writeFact(db, 'key_check', vault.seal(''));
    return vault;
  }

  private constructor(key: Buffer) {
    this.#key = key;
  }

  /** Base64 of the IV, the tag and the encrypted JSON. */
  seal(value: unknown): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, iv);
    const encrypted = [cipher.update(writeJson(value)), cipher.final()];
    return Buffer.concat([iv, cipher.getAuthTag(), ...encrypted]).toString('base64');
  }

  unseal<Value>(sealed: string): Value {
    const bytes = Buffer.from(sealed, 'base64');
    const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, IV_BYTES));
    decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    const plain = [decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()];
    return readJson(Buffer.concat(plain).toString()) as Value;
  }
}

async function anySealed(db: Db): Promise<string | undefined> {
  const row = await db
    .selectFrom((qb) =>
      qb
        .selectFrom('servers')
        .select('sealed_template as sealed')
        // Built-in services' entries are skipped, as they are written again at every start.
        .where('account_id', 'is not', null)
        .unionAll(db.selectFrom('agents').select('sealed_llm as sealed'))
        .unionAll(db.selectFrom('apis').select('sealed_config as sealed'))
        .unionAll(db.selectFrom('feeds').select('sealed_address as sealed'))
        .unionAll(db.selectFrom('instances').select('sealed_config as sealed'))
        .unionAll(db.selectFrom('instances').select('sealed_tool_config as sealed'))
        .unionAll(db.selectFrom('instances').select('sealed_sign_in as sealed'))
        .unionAll(db.selectFrom('memories').select('sealed_text as sealed'))
        .unionAll(db.selectFrom('tokens').select('sealed_token as sealed'))
        .as('all_sealed'),
    )
    .select('sealed')
    .where('sealed', 'is not', null)
    .limit(1)
    .executeTakeFirst();
  return row?.sealed ?? undefined;
}
