import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DeviceEvent } from '../../device/state/events.ts';
import type { Paired } from './caller.ts';
import { benchDir, until } from './harness.ts';
import { Program, type ProgramOptions } from './program.ts';

/** The built device in a process of its own. */
export class LiveDevice {
  readonly events: DeviceEvent[] = [];
  readonly id: string;
  readonly stateDir: string;
  readonly program: Program;
  onEvent?: (event: DeviceEvent) => unknown;

  /** `url` is the platform's. */
  constructor(url: string, paired: Paired, flags: Record<string, string>, options: ProgramOptions = {}) {
    this.id = paired.deviceId;
    this.stateDir = flags['state-dir'] ?? benchDir();
    const all = { url: `${url}/mcp`, token: paired.token, 'device-id': this.id, 'state-dir': this.stateDir, ...flags };
    const args = Object.entries(all).map(([flag, value]) => `--${flag}=${value}`);
    this.program = new Program(['dist/linx-device.js', 'run', '--events', `--data-dir=${this.stateDir}`, ...args], {
      ...options,
      onLine: (line) => {
        const event = JSON.parse(line);
        this.events.push(event);
        this.onEvent?.(event);
      },
    });
  }

  get pid(): number {
    return this.program.pid;
  }

  async until(condition: () => unknown): Promise<void> {
    await until('the device', condition).catch(() => {
      throw new Error(`The device is stuck after ${JSON.stringify([this.events.slice(-5), this.program.lines])}`);
    });
  }

  async told(...names: DeviceEvent['event'][]): Promise<this> {
    await this.until(() => names.every((name) => this.events.some(({ event }) => event === name)));
    return this;
  }

  stop(): Promise<void> {
    return this.program.stop();
  }
}

/** A process that runs this shares no pages with ours, so its PSS is what it would be alone. */
export function ownNode(): string {
  const copy = join(benchDir(), 'node');
  copyFileSync(process.execPath, copy);
  return copy;
}
