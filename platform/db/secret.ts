import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../src/base/errors.ts';
import { writeDurably } from '../../src/base/files.ts';

const SECRET_BYTES = 32;

/** Where the platform's secret is: in a file of the operator's, or else in the data folder. */
export interface SecretPlace {
  dataDir: string;
  secretKeyFile?: string | undefined;
}

export function secretFile({ dataDir, secretKeyFile }: SecretPlace): string {
  return secretKeyFile ?? join(dataDir, 'secret.key');
}

/** The key for one purpose, derived from the secret. The data folder's is made on first use. */
export function secretKey(place: SecretPlace, purpose: 'media' | 'vault' | 'tls' | 'signer' | 'nodes'): Buffer {
  return createHmac('sha256', readSecret(place)).update(purpose).digest();
}

function readSecret(place: SecretPlace): Buffer {
  const file = secretFile(place);
  if (!place.secretKeyFile && !existsSync(file)) writeDurably(file, `${randomBytes(SECRET_BYTES).toString('hex')}\n`);
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new UserError(`${file} cannot be read (${messageOf(error)}).`);
  }
  const text = bytes.toString().trim();
  if (/^[0-9a-f]{64}$/i.test(text)) return Buffer.from(text, 'hex');
  if (!place.secretKeyFile)
    throw new UserError(`${file} is damaged: it must hold 64 hex digits. Restore it from a backup.`);
  // A key in text is the same key with another line ending.
  const secret = /^[ -~]*$/.test(text) ? Buffer.from(text) : bytes;
  if (secret.length >= SECRET_BYTES) return secret;
  throw new UserError(`${file} must hold ${SECRET_BYTES} random bytes or more. Make it with: openssl rand -hex 32`);
}
