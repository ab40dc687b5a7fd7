import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sendCommand } from '../../device/control/client.ts';
import type { ControlRequest } from '../../device/control/protocol.ts';
import type { DeviceEvent } from '../../device/state/events.ts';
import { StateFile } from '../../device/state/state.ts';
import { createLogger } from '../../src/base/log.ts';
import type { Paired } from '../bench/caller.ts';
import { LiveDevice } from '../bench/device.ts';
import { benchDir } from '../bench/harness.ts';
import { childrenOf, isStopped } from '../bench/proc.ts';
import type { Program, ProgramOptions } from '../bench/program.ts';
import type { Ledger } from './ledger.ts';
import type { Line } from './line.ts';

export interface SpeakerOptions {
  name: string;
  paired: Paired;
  line: Line;
  /** Whether it has real mpv and arecord, and not mock audio. */
  isAloud: boolean;
  /** The command of a server that it offers itself. */
  ownServer: string[] | undefined;
  ledger: Ledger;
  program: ProgramOptions;
}

/** One device of the soak, through all its restarts. */
export class Speaker {
  readonly id: string;
  readonly name: string;
  readonly line: Line;
  readonly isAloud: boolean;
  readonly hasOwnServer: boolean;
  readonly #options: SpeakerOptions;
  readonly #stateDir = benchDir();
  #device!: LiveDevice;

  constructor(options: SpeakerOptions) {
    this.id = options.paired.deviceId;
    this.name = options.name;
    this.line = options.line;
    this.isAloud = options.isAloud;
    this.hasOwnServer = options.ownServer !== undefined;
    this.#options = options;
    this.launch();
  }

  get program(): Program {
    return this.#device.program;
  }

  /** Those since its last start. */
  get events(): DeviceEvent[] {
    return this.#device.events;
  }

  launch(): void {
    const { paired, ownServer, ledger, program } = this.#options;
    const flags = { 'state-dir': this.#stateDir, audio: this.isAloud ? 'mpv' : 'mock', language: 'en' };
    const servers = join(this.#stateDir, 'mcp.json');
    writeFileSync(servers, JSON.stringify({ mcpServers: { own: { command: process.execPath, args: ownServer } } }));
    this.#device = new LiveDevice(this.line.url, paired, { ...flags, ...(ownServer && { servers }) }, program);
    this.#device.onEvent = (event) => event.event === 'role.changed' && ledger.ran(this.id, event.role_prompt);
  }

  /** Kills it, and checks what it had stored. A child that a fault has frozen is thawed, and must then end by itself. */
  async kill(): Promise<void> {
    const frozen = childrenOf(this.program.pid).filter(isStopped);
    await this.program.stop('SIGKILL');
    for (const pid of frozen.filter(isStopped)) process.kill(pid, 'SIGCONT');
    this.#options.ledger.stored(this.id, new StateFile(this.#stateDir, createLogger('warn')).saved.role_prompt);
  }

  command<Reply>(request: ControlRequest, signal?: AbortSignal): Promise<Reply> {
    return sendCommand(this.#stateDir, request, signal);
  }
}
