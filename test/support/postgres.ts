import { hash } from 'node:crypto';
import { startNats } from '../../scripts/bench/servers/nats.ts';
import { query, startPostgres } from '../../scripts/bench/servers/postgres.ts';

/** The URL of the database that goes by this key on the server. It is made on first use. */
export async function databaseOn(serverUrl, key) {
  const name = `d${hash('md5', key)}`;
  await query(serverUrl, `create database ${name}`).catch((error) => {
    if (error.code !== '42P04') throw error;
  });
  return serverUrl.replace(/\w+$/, name);
}

/**
 * Vitest's global setup. With DATABASE=postgres, each platform that a test starts in its process stores there. With
 * DATABASE=nodes, it is also three nodes behind a balancer.
 */
export async function setup() {
  if (!/^(postgres|nodes)$/.test(process.env.DATABASE ?? '')) return undefined;
  const [{ url, remove }, nats] = [
    await startPostgres(),
    process.env.DATABASE === 'nodes' ? await startNats() : undefined,
  ];
  process.env.TEST_POSTGRES_URL = url;
  if (nats) process.env.TEST_NATS_URL = nats.url;
  return () => Promise.all([remove(), nats?.stop()]);
}
