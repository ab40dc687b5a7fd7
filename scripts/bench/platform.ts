import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../src/base/json.ts';
import type { Paired } from './caller.ts';
import { Caller } from './caller.ts';
import { timed, until } from './harness.ts';
import { Program, type ProgramOptions } from './program.ts';

const PLATFORM = 'dist/linx-platform.js';
/** They are still counted, but never reached. */
const HIGH_LIMITS = [
  '--calls-per-minute=1000000000',
  '--cap=agents=100000,servers=100000,devices=100000,megabytes=1000',
];

export class Refused extends Error {
  readonly status: number;

  constructor(request: string, status: number, body: string) {
    super(`${request} gave ${status}: ${body}`);
    this.status = status;
  }
}

/** The built platform in a process of its own, with one admin. */
export class ServedPlatform {
  readonly key: string;
  url = '';
  /** A balancer, to which API requests go in place of `url`. */
  front: string | undefined;
  startMs = 0;
  program!: Program;
  readonly #dataDir: string;
  readonly #args: string[];
  readonly #options: ProgramOptions;
  readonly #callers: Caller[] = [];

  static async start(dataDir: string, args: string[] = [], options: ProgramOptions = {}): Promise<ServedPlatform> {
    const platform = new ServedPlatform(dataDir, args, options);
    await platform.launch();
    return platform;
  }

  private constructor(dataDir: string, args: string[], options: ProgramOptions) {
    this.#args = [PLATFORM, 'serve', ...HIGH_LIMITS, '--data-dir', dataDir, ...args];
    this.#options = options;
    this.#dataDir = dataDir;
    this.key = this.addAdmin();
  }

  /** Gives its API key. */
  addAdmin(): string {
    const { cwd, env } = this.#options;
    const add = [PLATFORM, 'user', 'add', randomUUID(), '--admin', '--data-dir', this.#dataDir, '--json'];
    return JSON.parse(execFileSync(process.execPath, add, { cwd, env: { ...process.env, ...env } }).toString()).token;
  }

  get pid(): number {
    return this.program.pid;
  }

  /** After a stop, it comes back on the same port. */
  async launch(): Promise<void> {
    this.startMs = await timed(async () => {
      this.program = new Program([...this.#args, '--port', this.url ? new URL(this.url).port : '0'], this.#options);
      this.url = await this.program.url();
    });
  }

  /** Gives the envelope's `data`. */
  api<Data = JsonObject>(method: string, path: string, body?: JsonObject, signal?: AbortSignal): Promise<Data> {
    return this.apiAs(this.key, method, path, body, signal);
  }

  async apiAs<Data = JsonObject>(
    key: string,
    method: string,
    path: string,
    body?: JsonObject,
    signal?: AbortSignal,
  ): Promise<Data> {
    const response = await fetch(`${this.front ?? this.url}${path}`, {
      method,
      headers: { Authorization: `Bearer ${key}` },
      body: JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw new Refused(`${method} ${path}`, response.status, await response.text());
    return ((await response.json()) as { data: Data }).data;
  }

  /** An agent with the built-in services and these remote servers. */
  async agent(...upstreams: string[]): Promise<string> {
    const { id } = await this.api('POST', '/v1/agents', { name: 'bench', builtins: true });
    const { selecteds } = await this.api<{ selecteds: JsonObject[] }>('GET', `/v1/agents/${id}/mcps`);
    const bound = selecteds.map(({ mcp_id }) => mcp_id);
    for (const url of upstreams) {
      const name = randomUUID();
      const server = await this.api('POST', '/v1/mcp-store/servers', { name, config_schema: { sse: {} } });
      const config = { sse: { url } };
      bound.push((await this.api('POST', '/v1/mcps', { mcp_id: server.id, name, desc: '', config })).id);
    }
    await this.api('PUT', `/v1/agents/${id}/mcps`, { mcp_ids: bound });
    return String(id);
  }

  async pair(agentId?: string): Promise<Paired> {
    const body = { device_id: randomUUID(), agent_id: agentId ?? (await this.agent()) };
    return { deviceId: body.device_id, token: String((await this.api('POST', '/v1/devices', body)).token) };
  }

  /** Resolves when the library holds this many tracks, or with none given, when its scan is over. */
  async indexed(tracks?: number): Promise<void> {
    const isDone = (status: JsonObject): boolean => (tracks ? status.tracks === tracks : status.scanning === null);
    await until('the music index', async () => isDone(await this.api('GET', '/v1/music')), 600_000);
  }

  async connect(agentId?: string): Promise<Caller> {
    const caller = await Caller.open(`${this.url}/mcp`, await this.pair(agentId));
    this.#callers.push(caller);
    return caller;
  }

  stop(): Promise<void> {
    for (const caller of this.#callers) caller.link.close();
    return this.program.stop();
  }
}
