import type { Changes } from '../../cluster/changes.ts';
import type { Cluster, Service } from '../../cluster/cluster.ts';
import { type Limit, limitOf } from '../../cluster/shared-limit.ts';
import type { BoardLink, BoardRecord } from '../../registry/devices/board-records.ts';
import { Board, type StreamLimits } from './board.ts';
import type { BoardParts } from './parts.ts';

/** A board is taken up, or handed over, only under this lock. So one node holds it, and its alarms ring once. */
const LOCK = 'boards';

/** What each node offers of the boards that it holds. */
interface BoardService {
  /** All that it holds, or with `ref`, that one if it does. */
  held(ref?: string): string[];
  /** Gives up a board that has nothing in memory alone, and tells whether it did. */
  handOver(ref: string): Promise<boolean>;
  /** Gives the board's time zone. */
  noteStart(ref: string, link: BoardLink): string | undefined;
  playing(accountId: string, besideRef: string): number;
}

/** Every paired board. Each is held by some node while it sleeps too, since its alarms and its card need it. */
export class Boards implements StreamLimits {
  readonly #parts: BoardParts;
  readonly #cluster: Cluster;
  readonly #byRef = new Map<string, Board>();
  readonly #traffic: Limit;
  readonly #own: BoardService = {
    held: (ref) => (ref ? [ref].filter(() => this.#byRef.has(ref)) : [...this.#byRef.keys()]),
    handOver: async (ref) => {
      if (this.get(ref)?.isAtRest === false) return false;
      await this.#drop(ref, 'another node serves the board');
      return true;
    },
    noteStart: (ref, link) => {
      const store = this.get(ref)?.store;
      if (store) store.link = link;
      return store?.timeZone;
    },
    playing: (accountId, besideRef) =>
      [...this.#byRef].filter(
        ([ref, board]) => ref !== besideRef && board.grant.accountId === accountId && board.isPlaying,
      ).length,
  };
  readonly #others: Service<BoardService>;
  #isClosed = false;

  constructor(parts: BoardParts, changes: Changes) {
    const { cluster } = parts;
    this.#parts = parts;
    this.#cluster = cluster;
    this.#others = cluster.offer('boards', this.#own);
    this.#traffic = limitOf(cluster, parts.settings.boardTraffic, "MiB of an account's streams", 'an hour');
    for (const type of ['device.token-replaced', 'device.deleted'] as const)
      changes.on(type, ({ deviceRef }) => this.#drop(deviceRef, 'the board was unpaired'));
    changes.on('board.paired', ({ deviceRef }, isOwn) => isOwn && this.#load(deviceRef));
    changes.on('device.updated', ({ deviceRef, agentId }) => this.#move(deviceRef, agentId));
    changes.on('missed', () => this.#load());
    // Another node may take these up. One that is awake is kept, as nobody could wake it again for its alarm.
    cluster.on('detached', () => {
      for (const [ref, { attachment }] of this.#byRef) if (!attachment) void this.#drop(ref, 'the board is asleep');
    });
  }

  get(deviceRef: string): Board | undefined {
    return this.#byRef.get(deviceRef);
  }

  /** Has this node hold a board that has woken here. Gives the other node that must go on holding it, if one must. */
  async bring(deviceRef: string): Promise<string | undefined> {
    if (this.#byRef.has(deviceRef) || this.#cluster.isAlone) return undefined;
    return this.#cluster.exclusively(LOCK, async () => {
      const node = (await this.#others.ask('held', deviceRef)).find(({ value }) => value.length > 0)?.node;
      if (node && !(await this.#others.at(node).handOver(deviceRef))) return node;
      await this.#takeUp(deviceRef);
      return undefined;
    });
  }

  /** Notes what a board's start told of it, and gives its time zone. */
  async noteStart(deviceRef: string, link: BoardLink): Promise<string | undefined> {
    const own = this.#own.noteStart(deviceRef, link);
    return own ?? (await this.#others.ask('noteStart', deviceRef, link)).find(({ value }) => value)?.value;
  }

  mayPlay({ grant: { accountId, device } }: Board): boolean | Promise<boolean> {
    const hasRoom = (elsewhere: number): boolean =>
      elsewhere + this.#own.playing(accountId, device.ref) < this.#parts.settings.boardStreams;
    if (this.#cluster.isAlone) return hasRoom(0);
    const check = async (): Promise<boolean> =>
      hasRoom((await this.#others.ask('playing', accountId, device.ref)).reduce((sum, { value }) => sum + value, 0));
    // The board starts before the lock's end has reached the database.
    return this.#cluster.inTurn(`streams ${accountId}`, check);
  }

  /** A refusal that is still on its way meets the next bytes. */
  count(accountId: string, bytes: number): void {
    this.#traffic.take(accountId, bytes / 2 ** 20)?.catch(() => {});
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // Under the lock, no other node reads a board before its last change is stored.
    const dropAll = (): Promise<unknown> =>
      Promise.all(this.#own.held().map((ref) => this.#drop(ref, 'the platform is stopping')));
    if (this.#byRef.size > 0) await this.#cluster.exclusively(LOCK, dropAll).catch(dropAll);
    await this.#parts.audio.close();
  }

  #load(deviceRef?: string): Promise<void> {
    return this.#cluster.exclusively(LOCK, () => this.#takeUp(deviceRef));
  }

  /** Takes up every stored board that no node holds, or with `deviceRef`, that one. Those held here are checked. */
  async #takeUp(deviceRef?: string): Promise<void> {
    const answers = await this.#others.ask('held', deviceRef);
    const elsewhere = new Map(answers.flatMap(({ node, value }) => value.map((ref) => [ref, node] as const)));
    for (const [ref, node] of elsewhere) if (this.#byRef.has(ref)) await this.#settleWith(node, ref);
    const records = await this.#parts.records.list(deviceRef);
    const tokens = new Set(records.map(({ grant }) => grant.tokenId));
    for (const ref of this.#own.held(deviceRef))
      if (!tokens.has(this.get(ref)?.grant.tokenId ?? '')) await this.#drop(ref, 'the board was unpaired');
    for (const record of records) {
      const { device, agentId } = record.grant;
      const held = this.get(device.ref);
      if (!held && !elsewhere.has(device.ref) && !this.#isClosed) this.#add(record);
      else if (held && held.grant.agentId !== agentId) this.#move(device.ref, agentId);
    }
  }

  /** Both nodes hold the board, as they were out of touch. It stays where it is awake. */
  async #settleWith(node: string, ref: string): Promise<void> {
    const board = this.get(ref);
    if (board?.attachment && (await this.#others.at(node).handOver(ref))) board.store.save();
    else await this.#drop(ref, 'another node serves the board');
  }

  #add(record: BoardRecord): void {
    const board = new Board(record, this.#parts, this);
    this.#byRef.set(record.grant.device.ref, board);
    this.#parts.connections.boards.set(record.grant.device.ref, board);
    this.#parts.roles.reported(board);
  }

  #move(deviceRef: string, agentId: string): void {
    const board = this.get(deviceRef);
    if (!board) return;
    board.grant = { ...board.grant, agentId };
    this.#parts.roles.reported(board);
  }

  async #drop(deviceRef: string, reason: string): Promise<void> {
    const board = this.get(deviceRef);
    this.#byRef.delete(deviceRef);
    this.#parts.connections.boards.delete(deviceRef);
    await board?.close(reason);
  }
}
