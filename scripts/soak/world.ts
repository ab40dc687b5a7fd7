import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { RATE, wavOf } from '../../src/audio/wav.ts';
import { type JsonObject, parseJson } from '../../src/base/json.ts';
import { benchDir, each } from '../bench/harness.ts';
import type { ServedPlatform } from '../bench/platform.ts';
import { Program, type ProgramOptions } from '../bench/program.ts';
import { Rig } from '../bench/rig.ts';
import { type Fleet, startAlone, startNodes } from './fleet.ts';
import type { Ledger } from './ledger.ts';
import { Line } from './line.ts';
import { Speaker } from './speaker.ts';

const MARKER = resolve('scripts/soak/marker.js');
/** Saying it calls the SSE server's tool. */
export const PHRASE = 'leave a mark';
const TRACK_SECONDS = 4;

/** A process that a fault may end and start again. */
export interface Restartable {
  name: string;
  program: Program;
  launch(): unknown;
}

export interface Upstream extends Restartable {
  tool: string;
  line: Line;
}

/** Everything that runs in a soak. Each link in it goes over a line of its own. */
export interface World extends Fleet {
  /** Where the servers note their calls, and learn that they are to send garbage. */
  folder: string;
  /** It is in the environment of every process that is the product's, or started by it. */
  tag: string;
  remotes: Upstream[];
  pipe: Upstream;
  speakers: Speaker[];
  trackUrl: string;
  rig: Rig;
}

export interface WorldOptions {
  devices: number;
  tls?: boolean;
  nodes?: boolean;
}

export async function buildWorld({ devices, tls, nodes }: WorldOptions, ledger: Ledger): Promise<World> {
  const [folder, rig] = [benchDir(), new Rig(benchDir())];
  await rig.start();
  const watched = (name: string): ProgramOptions => ({
    preload: resolve('scripts/soak/probe.js'),
    env: { ...rig.env, SOAK: folder },
    // The product logs as errors only what it has no answer to.
    onLog(line): void {
      const { level, msg, err } = (parseJson(line) ?? {}) as JsonObject;
      if (level === 'error') ledger.breach(`${name} logged an error: ${msg} ${JSON.stringify(err)}`);
    },
  });
  const fleet = await (nodes ? startNodes : startAlone)(tls, watched('the platform'));
  const { platform, linkUrl } = fleet;
  const remotes = await Promise.all(['sse', 'http'].map((transport) => startRemote(transport, folder)));
  const agent = await platform.agent(...remotes.map(({ line }) => line.url));
  await addPhrase(platform, agent, remotes[0] as Upstream);

  const pipeLine = await Line.to(linkUrl);
  const pipeArgs = ['dist/linx-device.js', 'pipe', `--url=${pipeLine.url}`, `--api-key=${platform.key}`, '--'];
  const startPipe = (): Program =>
    new Program([...pipeArgs, process.execPath, MARKER, 'stdio', 'piped', folder], watched('the pipe'));
  const pipe: Upstream = {
    name: 'the pipe',
    tool: 'piped',
    line: pipeLine,
    program: startPipe(),
    launch(): void {
      pipe.program = startPipe();
    },
  };

  const speakers = await each(devices, 1, async (index) => {
    const name = `device ${index}`;
    const [paired, line] = [await platform.pair(agent), await Line.to(linkUrl)];
    const ownServer = index % 4 === 1 ? [MARKER, 'stdio', 'own', folder] : undefined;
    return new Speaker({ name, paired, line, isAloud: index % 2 === 0, ownServer, ledger, program: watched(name) });
  });
  return { ...fleet, folder, tag: `SOAK=${folder}`, remotes, pipe, speakers, trackUrl: await serveTrack(), rig };
}

async function startRemote(transport: string, folder: string): Promise<Upstream> {
  const start = (port: string): Program => new Program([MARKER, transport, transport, folder, port]);
  const program = start('0');
  const url = await program.url();
  const remote: Upstream = {
    name: `the ${transport} server`,
    tool: transport,
    line: await Line.to(url),
    program,
    launch(): Promise<string> {
      remote.program = start(new URL(url).port);
      return remote.program.url();
    },
  };
  return remote;
}

async function addPhrase(platform: ServedPlatform, agent: string, { tool, line }: Upstream): Promise<void> {
  const { selecteds } = await platform.api<{ selecteds: JsonObject[] }>('GET', `/v1/agents/${agent}/mcps`);
  const tools = [{ name: tool, value_mapping: [{ content: { text: PHRASE }, arguments: {} }] }];
  for (const { mcp_id } of selecteds) {
    const instance = await platform.api('GET', `/v1/mcps/${mcp_id}`);
    if (JSON.stringify(instance).includes(`"${line.url}`))
      await platform.api('PUT', `/v1/mcps/${mcp_id}/tool-config`, { tools });
  }
}

/** It is silent, so that no microphone could take it for speech. */
async function serveTrack(): Promise<string> {
  const track = wavOf(new Int16Array(TRACK_SECONDS * RATE), RATE);
  const origin = createServer((_request, response) => response.end(track)).listen(0, '127.0.0.1');
  await once(origin, 'listening');
  return `http://127.0.0.1:${(origin.address() as AddressInfo).port}/track.wav`;
}
