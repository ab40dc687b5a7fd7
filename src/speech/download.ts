import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { backoffMs } from '../base/backoff.ts';
import { messageOf, UserError } from '../base/errors.ts';
import { renameDurably } from '../base/files.ts';
import type { ModelFile } from './catalog.ts';

const SILENCE_MS = 30_000;
/** A download is given up after this many tries in a row that bring no new bytes. */
const MAX_TRIES = 3;

export interface Download extends Pick<ModelFile, 'bytes' | 'sha256'> {
  url: string;
  target: string;
  onProgress(bytes: number): void;
}

/** Brings a file to `target`, which never holds a wrong or partial one. It resumes where an earlier run stopped. */
export async function download(job: Download): Promise<void> {
  const { target, bytes, sha256, url } = job;
  if (sizeOf(target) === bytes && (await checksumOf(target)) === sha256) return;
  const part = `${target}.part`;
  mkdirSync(dirname(target), { recursive: true });
  for (let failures = 0, best = sizeOf(part); sizeOf(part) < bytes; ) {
    try {
      await fetchRest(job, part);
    } catch (error) {
      failures = sizeOf(part) > best ? 0 : failures + 1;
      best = Math.max(best, sizeOf(part));
      const cause = messageOf(error instanceof TypeError && error.cause ? error.cause : error);
      if (error instanceof UserError || failures === MAX_TRIES) throw new UserError(`${url}: ${cause}`);
      await sleep(backoffMs(failures));
    }
  }
  if ((await checksumOf(part)) !== sha256) {
    rmSync(part);
    throw new UserError(`${url}: its checksum is wrong, so it was not kept`);
  }
  renameDurably(part, target);
}

async function fetchRest({ url, bytes, onProgress }: Download, part: string): Promise<void> {
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  try {
    const have = sizeOf(part);
    const response = await fetch(url, { dispatcher, headers: have > 0 ? { Range: `bytes=${have}-` } : {} });
    const Fault = response.status >= 500 || response.status === 429 ? Error : UserError;
    if (!response.ok || !response.body) throw new Fault(`HTTP ${response.status}`);
    let done = response.status === 206 ? have : 0;
    const file = createWriteStream(part, { flags: done > 0 ? 'a' : 'w' });
    async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      for await (const chunk of chunks) {
        done += chunk.length;
        if (done > bytes) return;
        onProgress(done);
        yield chunk;
      }
    }
    await pipeline(response.body, counted, file);
    if (done === bytes) return;
    // A whole answer of another size is a login page or another file, so it must not be resumed.
    rmSync(part);
    throw new UserError(`the answer is not the ${bytes} bytes that the file has`);
  } finally {
    await dispatcher.destroy();
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

async function checksumOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}
