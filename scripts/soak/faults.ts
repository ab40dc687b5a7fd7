import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { until } from '../bench/harness.ts';
import { childrenOf, commandOf } from '../bench/proc.ts';
import type { Program } from '../bench/program.ts';
import type { Daemon } from '../bench/servers/daemon.ts';
import type { Dice } from './dice.ts';
import { relaunch } from './fleet.ts';
import type { Line } from './line.ts';
import type { Speaker } from './speaker.ts';
import type { Restartable, Upstream, World } from './world.ts';

export const HALF_OPEN = 'half-open link';
const YEAR_S = 365 * 86_400;
/** A dead link is found within 45 s, and then takes a second to close. */
const DETECTION_MS = 47_000;

/** Resolves when the fault is over. It lasts `ms`, if it is of a kind that lasts. */
export type Fault = (ms: number, dice: Dice) => Promise<unknown>;

/** A part of the world, with what can befall it. */
export interface Target {
  name: string;
  /** Targets of one sort have the same faults. */
  sort: string;
  /** Those that a fault here may disturb. */
  speakers: Speaker[];
  faults: Record<string, Fault>;
  /** Faults that end a process of the product, and so would hide its leaks. */
  restarts: Record<string, Fault>;
}

/** Those that can have a fault of a kind that matches, each with only those. */
export function targetsOf(world: World, only: RegExp): Target[] {
  const matching = (faults: Target['faults']): Target['faults'] =>
    Object.fromEntries(Object.entries(faults).filter(([kind]) => only.test(kind)));
  const targets = allTargetsOf(world)
    .map((target) => ({ ...target, faults: matching(target.faults), restarts: matching(target.restarts) }))
    .filter(({ faults, restarts }) => Object.keys({ ...faults, ...restarts }).length > 0);
  if (targets.length === 0) throw new Error(`No kind of fault matches ${only}`);
  return targets;
}

function allTargetsOf(world: World): Target[] {
  const { remotes, pipe, speakers, folder } = world;
  const garbage = ({ tool }: Upstream): Record<string, Fault> => ({
    async garbage(ms): Promise<void> {
      writeFileSync(join(folder, `garbling-${tool}`), '');
      await sleep(ms);
      rmSync(join(folder, `garbling-${tool}`));
    },
  });
  return [
    ...(world.backends ? nodeTargets(world, world.backends) : [platformTarget(world)]),
    ...remotes.map((remote) => ({
      name: remote.name,
      sort: 'remote',
      speakers,
      faults: {
        ...lineFaults(remote.line),
        ...garbage(remote),
        ...freeze(remote),
        'upstream killed': restart(remote, 'SIGKILL'),
      },
      restarts: {},
    })),
    {
      name: pipe.name,
      sort: 'pipe',
      speakers,
      faults: { ...lineFaults(pipe.line), ...garbage(pipe), 'piped server killed': hit(pipe, 'node', 'SIGKILL') },
      restarts: { 'pipe killed': restart(pipe, 'SIGKILL') },
    },
    ...speakers.map(speakerTarget),
  ];
}

function platformTarget({ platform, speakers }: World): Target {
  const host = Object.assign(platform, { name: 'the platform' });
  return {
    name: host.name,
    sort: 'platform',
    speakers,
    faults: { ...hostFaults(host), ...freeze(host) },
    restarts: { 'platform killed': restart(host, 'SIGKILL'), 'platform stopped': restart(host, 'SIGTERM') },
  };
}

/** The nodes are one target, so that no two faults restart the same one. Each fault draws its node. */
function nodeTargets({ nodes, speakers }: World, { postgres, nats, lines }: NonNullable<World['backends']>): Target[] {
  const hosts = nodes.map((node) => ({
    name: 'a node',
    get program(): Program {
      return node.program;
    },
    launch: () => relaunch(node),
  }));
  const onAny = (all: Record<string, Fault>[], label: (kind: string) => string = String): Record<string, Fault> =>
    Object.fromEntries(
      Object.keys(all[0] ?? {}).map((kind): [string, Fault] => [
        label(kind),
        async (ms, dice) => dice.shuffled(all)[0]?.[kind]?.(ms, dice),
      ]),
    );
  const crash =
    (server: Daemon): Fault =>
    async (ms) => {
      await server.stop();
      await sleep(ms);
      await server.start();
    };
  const natsLines = lines.map((line) => {
    const { 'cut link': cut, 'slow link': slow, '502s': refuse } = lineFaults(line);
    return { 'cut from': cut, 'slow to': slow, 'kept from': refuse } as Record<string, Fault>;
  });
  return [
    {
      name: 'the nodes',
      sort: 'nodes',
      speakers,
      faults: onAny(
        hosts.map((host) => ({ ...hostFaults(host), ...freeze(host) })),
        (kind) => `node: ${kind}`,
      ),
      restarts: {
        ...onAny(hosts.map((host) => ({ 'node killed': restart(host, 'SIGKILL') }))),
        async 'rolling restart'(_ms, dice): Promise<void> {
          for (const host of hosts) await restart(host, 'SIGTERM')(0, dice);
        },
      },
    },
    {
      name: "the nodes' servers",
      sort: 'backends',
      speakers,
      faults: {
        'database restarted': crash(postgres),
        'NATS lost': crash(nats),
        ...onAny(natsLines, (kind) => `node ${kind} NATS`),
      },
      restarts: {},
    },
  ];
}

function speakerTarget(speaker: Speaker): Target {
  const { name, line, isAloud, hasOwnServer } = speaker;
  const faults = {
    ...lineFaults(line),
    ...hostFaults(speaker),
    ...(hasOwnServer && { 'piped server killed': hit(speaker, 'node', 'SIGKILL') }),
    ...(isAloud && {
      'mpv killed': hit(speaker, 'mpv', 'SIGKILL'),
      'mpv hung': hit(speaker, 'mpv', 'SIGSTOP'),
      'recorder killed': hit(speaker, 'arecord', 'SIGKILL'),
      'recorder hung': hit(speaker, 'arecord', 'SIGSTOP'),
    }),
  };
  const killed: Fault = async (ms) => {
    await speaker.kill();
    await sleep(ms);
    speaker.launch();
  };
  return {
    name,
    sort: `device ${isAloud} ${hasOwnServer}`,
    speakers: [speaker],
    faults,
    restarts: { 'device killed': killed },
  };
}

function lineFaults(line: Line): Record<string, Fault> {
  return {
    'cut link': async () => line.cut(),
    async 'slow link'(ms, dice): Promise<void> {
      line.delayMs = dice.between(100, 1500);
      await sleep(ms);
      line.delayMs = 0;
    },
    async '502s'(ms): Promise<void> {
      line.isRefusing = true;
      line.cut();
      await sleep(ms);
      line.isRefusing = false;
    },
    async [HALF_OPEN](): Promise<void> {
      const isFound = await Promise.race([line.strand().then(() => true), sleep(DETECTION_MS, false)]);
      if (!isFound) throw new Error(`it was not found within ${DETECTION_MS / 1000} s`);
    },
  };
}

function hostFaults(host: { program: Program }): Record<string, Fault> {
  return {
    async 'clock jump'(ms, dice): Promise<void> {
      const seconds = Math.min(10 * YEAR_S, 10 ** dice.between(1, 9));
      host.program.child.send((dice.between(0, 1) ? 1000 : -1000) * seconds);
      await sleep(ms);
      host.program.child.send(0);
    },
    /** Past this size, a file takes no more, as on a full disk. It needs no root, and cuts some writes short. */
    async 'full disk'(ms, dice): Promise<void> {
      const { pid } = host.program;
      const limit = (target: number, bytes: number | string): Promise<unknown> =>
        promisify(execFile)('prlimit', [`--pid=${target}`, `--fsize=${bytes}:`]);
      await limit(pid, dice.between(0, 1) * dice.between(1, 100));
      await sleep(ms);
      await limit(pid, 'unlimited');
      // A child that it started meanwhile has the limit too, unless it has ended.
      await Promise.allSettled(childrenOf(pid).map((child) => limit(child, 'unlimited')));
    },
  };
}

function freeze(host: Restartable): Record<string, Fault> {
  return {
    async 'frozen server'(ms): Promise<void> {
      host.program.child.kill('SIGSTOP');
      await sleep(ms);
      host.program.child.kill('SIGCONT');
    },
  };
}

function restart(host: Restartable, signal: NodeJS.Signals): Fault {
  return async (ms) => {
    await host.program.stop(signal);
    await sleep(ms);
    await host.launch();
  };
}

/** Signals the oldest child of that name. */
function hit(parent: { program: Program }, command: string, signal: NodeJS.Signals): Fault {
  const strike = (): boolean => {
    const child = childrenOf(parent.program.pid).find((pid) => commandOf(pid) === command);
    return child !== undefined && process.kill(child, signal);
  };
  return () => until(`a running ${command}`, strike);
}
