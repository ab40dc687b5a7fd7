import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';

export const newPassword = z.string().min(8, 'use at least 8 characters').max(200);

/** scrypt's costs. They take 16 MiB for each try, so that a Pi can afford several at once. */
const COST = { N: 2 ** 14, r: 8, p: 5 };

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return `scrypt1:${salt}:${(await derive(password, salt)).toString('hex')}`;
}

/** Checks a password. It takes as long when there is no hash, so that the time does not tell which names exist. */
export async function isPassword(password: string, hash: string | null | undefined): Promise<boolean> {
  const [, salt = '', right] = hash?.split(':') ?? [];
  const given = await derive(password, salt);
  return right !== undefined && timingSafeEqual(given, Buffer.from(right, 'hex'));
}

/**
 * Hashes the normalised password, as a Chinese keyboard may type full-width letters one day and plain ones the next.
 */
function derive(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) => (error ? reject(error) : resolve(key))),
  );
}
