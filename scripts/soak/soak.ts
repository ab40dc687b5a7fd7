import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../src/base/errors.ts';
import { type Ability, abilitiesOf } from './abilities.ts';
import { targetsOf } from './faults.ts';
import { Ledger } from './ledger.ts';
import { leaksOf, measure, type Resources } from './resources.ts';
import type { Speaker } from './speaker.ts';
import { keepBusy, keepRevoking, keepWriting } from './traffic.ts';
import { type Blow, planWaves } from './waves.ts';
import { buildWorld, type World, type WorldOptions } from './world.ts';

/** A try that takes longer is given up for a new one, as a person would. */
const TRY_MS = 3000;
const RETRY_MS = 250;
const GIVE_UP_MS = 90_000;
/** Idle keep-alive sockets have closed by then, and the last track has ended. */
const REST_MS = 6000;
/** A device's restart begins a new conversation, and the old one's upstream connections stay this long at most. */
const LINGER_MS = 6 * 60_000;
/** The nodes' pools of connections, to PostgreSQL and from HAProxy, differ by this many from one moment to the next. */
const POOLED_SOCKETS = 12;

export interface SoakOptions extends WorldOptions {
  faults: number;
  seed: string;
  only: RegExp;
  backWithinMs: number;
  warmUpMs: number;
}

export interface Outcome {
  ledger: Ledger;
  /** For each kind of fault: how many were thrown, and each wait for a device that it disturbed last. */
  kinds: Map<string, { thrown: number; backMs: number[] }>;
  before: Resources;
  after: Resources;
}

/** Throws faults at a busy system, and notes what it costs. */
export class Soak {
  readonly #options: SoakOptions;
  readonly #world: World;
  readonly #ledger: Ledger;
  readonly #abilities: Map<Speaker, Map<string, Ability>>;
  readonly #kinds: Outcome['kinds'] = new Map();
  readonly #deviceKills: number[] = [];

  static async run(options: SoakOptions): Promise<Outcome> {
    const ledger = new Ledger();
    const world = await buildWorld(options, ledger);
    try {
      return await new Soak(options, world, ledger).#run();
    } finally {
      await Promise.all([world.pipe, ...world.speakers].map(({ program }) => program.stop()));
      await Promise.all([world.rig.close(), world.close()]);
    }
  }

  private constructor(options: SoakOptions, world: World, ledger: Ledger) {
    this.#options = options;
    this.#world = world;
    this.#ledger = ledger;
    this.#abilities = new Map(world.speakers.map((speaker) => [speaker, abilitiesOf(speaker, world, ledger)]));
  }

  async #run(): Promise<Outcome> {
    const [{ faults, seed, only, warmUpMs }, world, ledger] = [this.#options, this.#world, this.#ledger];
    await Promise.all(world.speakers.map((speaker) => this.#examine(speaker, 'the start')));
    const before = await this.#whileBusy(() => sleep(warmUpMs));
    const waves = planWaves(targetsOf(world, only), faults, seed);
    let after = await this.#whileBusy(async () => {
      for (const [index, wave] of waves.entries()) await this.#weather(wave, `Wave ${index + 1} of ${waves.length}`);
    });

    const leaks = (): string[] => {
      const recent = this.#deviceKills.filter((time) => performance.now() - time < LINGER_MS);
      return leaksOf(before, after, recent.length + (world.backends ? POOLED_SOCKETS : 0));
    };
    for (let waited = 0; leaks().length > 0 && waited < GIVE_UP_MS; waited += REST_MS)
      after = await sleep(REST_MS).then(() => measure(world));
    for (const leak of leaks()) ledger.breach(leak);

    await Promise.all(world.nodes.map(({ program }) => program.stop('SIGKILL')));
    await world.backends?.postgres.stop();
    await world.backends?.postgres.start();
    await world.platform.launch();
    world.platform.front = undefined;
    const { agents } = await world.platform.api<{ agents: { id: string }[] }>('GET', '/v1/agents');
    const runs = readFileSync(join(world.folder, 'runs'), 'utf8').trimEnd().split('\n');
    ledger.audit(new Set(agents.map(({ id }) => id)), runs);
    return { ledger, kinds: this.#kinds, before, after };
  }

  /** Gives what is in use once the traffic has ended. */
  async #whileBusy(work: () => Promise<void>): Promise<Resources> {
    const busy = new AbortController();
    const traffic = [
      keepRevoking(this.#world, this.#ledger, busy.signal),
      keepWriting(this.#world.platform, this.#ledger, busy.signal),
      ...[...this.#abilities.values()].map((abilities) => keepBusy([...abilities.values()], busy.signal)),
    ];
    await work().finally(() => busy.abort());
    await Promise.all(traffic);
    return this.#measureAtRest();
  }

  /** A device follows its own sound with `parec` for some seconds after that has ended. */
  async #measureAtRest(): Promise<Resources> {
    await sleep(REST_MS);
    for (const since = performance.now(); ; await sleep(1000)) {
      const resources = await measure(this.#world);
      if (!resources.commands.includes('parec') || performance.now() - since > GIVE_UP_MS) return resources;
    }
  }

  /** Each device is examined from the end of the last fault that could disturb it. */
  async #weather(wave: Blow[], title: string): Promise<void> {
    const endings = wave.map(async (blow) => {
      const { kind, target, afterMs, strike } = blow;
      await sleep(afterMs);
      await strike().catch((error) => this.#ledger.breach(`${title}: ${kind} at ${target.name}: ${messageOf(error)}`));
      if (kind === 'device killed') this.#deviceKills.push(performance.now());
      this.#kindOf(kind).thrown++;
      return { ...blow, endedAt: performance.now() };
    });
    const waits = this.#world.speakers.map(async (speaker) => {
      const own = await Promise.all(endings.filter((_, at) => wave[at]?.target.speakers.includes(speaker)));
      const since = Math.max(...own.map(({ endedAt }) => endedAt));
      if (own.length === 0) return 0;
      const blows = own.map(({ kind, target }) => `${kind} at ${target.name}`).join(', ');
      const { ability, trouble } = await this.#examine(speaker, `${title}: ${blows}`);
      const ms = performance.now() - since;
      for (const kind of new Set(own.map(({ kind }) => kind))) this.#kindOf(kind).backMs.push(ms);
      if (ms > this.#options.backWithinMs) {
        this.#ledger.breach(
          `${title}: ${speaker.name} could not ${ability} for ${(ms / 1000).toFixed(1)} s (${trouble}), after ${blows}`,
        );
      }
      return ms;
    });
    const slowest = Math.max(...(await Promise.all(waits)));
    console.error(
      `${title}: all back in ${(slowest / 1000).toFixed(1)} s. Breaches so far: ${this.#ledger.breaches.length}`,
    );
  }

  /** Resolves when the device has done everything once. Gives what it did last, and what had stood in the way. */
  async #examine(speaker: Speaker, after: string): Promise<{ ability: string; trouble: string }> {
    const since = performance.now();
    let last = { ability: '', trouble: '' };
    const insist = async (ability: string, work: Ability): Promise<void> => {
      let trouble = '';
      const fail = (error: unknown): boolean => {
        trouble = messageOf(error);
        return true;
      };
      while (await work(AbortSignal.timeout(TRY_MS)).then(() => false, fail)) {
        if (performance.now() - since > GIVE_UP_MS) {
          const logs = [speaker, ...this.#world.nodes].flatMap(({ program }) => program.lines.slice(-10));
          throw new Error(
            [
              `${speaker.name} is stuck after ${after}. It cannot ${ability}: ${trouble}`,
              ...logs,
              ...this.#ledger.breaches,
            ].join('\n'),
          );
        }
        await sleep(RETRY_MS);
      }
      last = { ability, trouble };
    };
    await Promise.all([...(this.#abilities.get(speaker) ?? [])].map(([ability, work]) => insist(ability, work)));
    return last;
  }

  #kindOf(kind: string): { thrown: number; backMs: number[] } {
    const entry = this.#kinds.get(kind) ?? { thrown: 0, backMs: [] };
    this.#kinds.set(kind, entry);
    return entry;
  }
}
