import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { platformSettings } from '../../platform/base/settings.ts';
import { Platform } from '../../platform/platform.ts';
import { wordsOf } from '../../src/linx/funcs.ts';
import { writeFile } from './audio.ts';
import { startBalancer } from './balancer.ts';
import { startDevice } from './device.ts';
import { closedPort } from './http.ts';
import { databaseOn } from './postgres.ts';
import { stockClient } from './sdk-peers.ts';
import { settingsOf } from './settings.ts';
import { recordingLog, tempDir } from './system.ts';

/** Calls the REST API. `ok` gives the `data`, and throws on a refusal. */
export function apiClient(url, token) {
  const send = async (method, path, body) => {
    const response = await fetch(`${url}${path}`, {
      method,
      headers: { ...(token && { Authorization: `Bearer ${token}` }), 'Content-Type': 'application/json' },
      body: body === undefined || typeof body === 'string' || body instanceof Buffer ? body : JSON.stringify(body),
    });
    return { status: response.status, ...(await response.json()) };
  };
  const ok = async (method, path, body) => {
    const answer = await send(method, path, body);
    if (answer.status !== 200 || answer.code !== 0) throw new Error(`${method} ${path}: ${JSON.stringify(answer)}`);
    return answer.data;
  };
  return { send, ok, token };
}

async function startOne(settings, log) {
  const platform = await Platform.start(settings, log);
  return { platform, url: platform.url, stop: () => platform.close() };
}

async function startNodes(settings, log) {
  const nodes = [];
  while (nodes.length < 3) nodes.push(await Platform.start({ ...settings, port: 0 }, log));
  const balancer = await startBalancer(
    nodes.map(({ url }) => url),
    settings.port,
  );
  const stop = () => Promise.all(nodes.map((node) => node.close())).then(balancer.close);
  return { platform: nodes[0], url: balancer.url, stop };
}

/** A platform in this process, on a free port and a fresh data folder. No phrase can reach the real Open-Meteo. */
export async function startPlatform(flags = {}) {
  const log = recordingLog();
  const [{ dataDir = tempDir() }, postgres] = [flags, process.env.TEST_POSTGRES_URL];
  const settings = settingsOf(platformSettings, {
    dataDir,
    databaseUrl: postgres && (await databaseOn(postgres, dataDir)),
    port: 0,
    dailyBackups: 0,
    weatherUrl: `http://127.0.0.1:${await closedPort()}`,
    radioDirectoryUrl: 'off',
    ...flags,
  });
  // On a restart, `fetch` must first notice that its kept connections have closed.
  if (flags.port) await sleep(50);
  const nats = settings.databaseUrl && !('natsUrl' in flags) && process.env.TEST_NATS_URL;
  const { platform, url, stop } = await (nats
    ? startNodes({ ...settings, natsUrl: [nats] }, log)
    : startOne(settings, log));
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= stop());
  onTestFinished(close);
  const mcpUrl = `${url}/mcp`;

  /** An account with one agent that has the built-in services. */
  const addUser = async (name, admin = false) => {
    const { id } = await platform.accounts.add({ name, admin });
    const { token } = await platform.keys.add(id, `${name} key`);
    const agent = await apiClient(url, token).ok('POST', '/v1/agents', { name: 'Home', builtins: true });
    return admit({ id, token, agent });
  };
  /** A user, as a client of this platform or node. */
  const admit = ({ id, token, agent }) => {
    const api = apiClient(url, token);
    const pair = (device_id = 'kitchen', agent_id = agent.id) => api.ok('POST', '/v1/devices', { device_id, agent_id });
    const agentToken = async () => (await api.ok('POST', `/v1/agents/${agent.id}/tokens`)).token;
    const bind = (...instances) =>
      api.ok('PUT', `/v1/agents/${agent.id}/mcps`, { mcp_ids: instances.map(({ id }) => id) });
    /** A server of the user's own, and an instance of it. */
    const subscribe = async (name, sse, more) => {
      const server = await api.ok('POST', '/v1/mcp-store/servers', { name, config_schema: { sse: {} } });
      const config = { type: 'sse', sse: typeof sse === 'string' ? { url: sse } : sse };
      return api.ok('POST', '/v1/mcps', { mcp_id: server.id, name, desc: '', config, ...more });
    };
    return {
      ...api,
      id,
      bind,
      subscribe,
      builtin: async (name) => (await api.ok('GET', '/v1/mcps')).mcps.find(({ mcp_id }) => mcp_id === name),
      statusOf: async ({ id }) => (await api.ok('GET', `/v1/mcps/${id}`)).status,
      endpoint: async () => (await api.ok('GET', '/v1/mcpproxy/token')).wss_endpoint,
      pipes: async () => (await api.ok('GET', '/v1/mcpproxy/pipes')).pipes.map(({ name }) => name),
      agent,
      pair,
      agentToken,
      client: async (options) => stockClient(mcpUrl, await agentToken(), options),
      chat: (text) => api.ok('POST', `/v1/agents/${agent.id}/chat`, { text }),
      async speaker(deviceId = 'kitchen', more = {}) {
        const { token } = await pair(deviceId);
        const started = await startDevice({ url: mcpUrl, token, deviceId, ...more });
        return {
          ...started,
          token,
          ask: (text) => started.device.ask(text).then((result) => result.structuredContent?.reply ?? wordsOf(result)),
        };
      },
    };
  };
  return {
    platform,
    url,
    mcpUrl,
    log,
    close,
    addUser,
    admit,
    dataDir,
    databaseUrl: settings.databaseUrl,
    port: new URL(url).port,
  };
}

export const LIBRARY = [
  '周璇/金嗓子/01 夜上海.wav',
  '周璇/金嗓子/02 天涯歌女.wav',
  '蔡琴/老歌/01 被遺忘的時光.wav',
  'The Beatles/Help!/13 - Yesterday.wav',
  'The Beatles/Help!/01 - Help!.wav',
  "Queen/Jazz/12 Don't Stop Me Now.wav",
];

export function musicFolder(paths = LIBRARY) {
  const dir = tempDir();
  for (const path of paths) writeFile(dir, path);
  return dir;
}

export function titlesOf(funcs) {
  return funcs.map((func) => func.arguments.title);
}

/** For tests of the data folder's own database. */
export function startOnSqlite(flags) {
  return startPlatform({ ...flags, databaseUrl: undefined });
}
