import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../src/base/errors.ts';
import { writeDurably } from '../../src/base/files.ts';

export function secretFile(dataDir: string): string {
  return join(dataDir, 'secret.key');
}

/** The key for one purpose, derived from the data folder's `secret.key`, which is made on first use. */
export function secretKey(dataDir: string, purpose: 'media' | 'vault' | 'tls' | 'signer'): Buffer {
  const file = secretFile(dataDir);
  if (!existsSync(file)) writeDurably(file, `${randomBytes(32).toString('hex')}\n`);
  const secret = readFileSync(file, 'utf8').trim();
  if (!/^[0-9a-f]{64}$/i.test(secret)) {
    throw new UserError(`${file} is damaged: it must hold 64 hex digits. Restore it from a backup.`);
  }
  return createHmac('sha256', Buffer.from(secret, 'hex')).update(purpose).digest();
}
