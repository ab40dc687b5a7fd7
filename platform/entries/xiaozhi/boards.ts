import type { Changes } from '../../cluster/changes.ts';
import { RateLimit } from '../../cluster/rate-limit.ts';
import { Board, type StreamLimits } from './board.ts';
import type { BoardParts } from './parts.ts';

/** Every paired board. Each is here while it sleeps too, since its alarms and its card need it. */
export class Boards implements StreamLimits {
  readonly #parts: BoardParts;
  readonly #byRef = new Map<string, Board>();
  readonly #traffic: RateLimit;

  constructor(parts: BoardParts, changes: Changes) {
    this.#parts = parts;
    this.#traffic = new RateLimit(parts.settings.boardTraffic, "MiB of an account's streams", 'an hour');
    for (const type of ['device.token-replaced', 'device.deleted'] as const)
      changes.on(type, ({ deviceRef }) => this.#drop(deviceRef, 'the board was unpaired'));
    changes.on('board.paired', ({ deviceRef }) => this.load(deviceRef));
    changes.on('device.updated', ({ deviceRef, agentId }) => {
      const board = this.get(deviceRef);
      if (!board) return;
      board.grant = { ...board.grant, agentId };
      parts.roles.reported(board);
    });
  }

  /** Takes up every stored board, or with `deviceRef`, that one. */
  async load(deviceRef?: string): Promise<void> {
    const { records, connections, roles } = this.#parts;
    for (const record of await records.list(deviceRef)) {
      const board = new Board(record, this.#parts, this);
      this.#byRef.set(record.grant.device.ref, board);
      connections.boards.set(record.grant.device.ref, board);
      roles.reported(board);
    }
  }

  get(deviceRef: string): Board | undefined {
    return this.#byRef.get(deviceRef);
  }

  mayPlay(board: Board): boolean {
    const others = [...this.#byRef.values()].filter(
      (other) => other !== board && other.grant.accountId === board.grant.accountId && other.isPlaying,
    );
    return others.length < this.#parts.settings.boardStreams;
  }

  count(accountId: string, bytes: number): void {
    this.#traffic.take(accountId, bytes / 2 ** 20);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byRef.keys()].map((ref) => this.#drop(ref, 'the platform is stopping')));
    await this.#parts.audio.close();
  }

  async #drop(deviceRef: string, reason: string): Promise<void> {
    const board = this.get(deviceRef);
    this.#byRef.delete(deviceRef);
    this.#parts.connections.boards.delete(deviceRef);
    await board?.close(reason);
  }
}
