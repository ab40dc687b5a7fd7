import { isOnPath } from '../../../src/base/launch.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { MusicState } from '../../../src/linx/protocol.ts';
import type { GroupRequest } from '../../../src/playback/group.ts';
import type { Events } from '../../state/events.ts';
import type { GroupLink, PlatformAccess } from './link.ts';
import type { Output } from './snapclient.ts';

const JOINING: MusicState = { playing: { url: '', title: '', state: 'loading' }, queued: 0 };

export interface MemberOptions {
  access: PlatformAccess;
  /** Undefined with mock audio. */
  output: Output | undefined;
  events: Events;
  log: Logger;
}

interface Joined {
  id: string;
  state: MusicState;
  link?: GroupLink;
  /** What was asked before the link was made. */
  early: GroupRequest[];
}

/** This speaker's part in a group, whose queue the platform keeps. */
export class GroupMember {
  readonly #options: MemberOptions;
  #joined: Joined | undefined;
  /** The group that it left last. The platform may not have heard of that. */
  #left: string | undefined;
  #volume = 0;

  constructor(options: MemberOptions) {
    this.#options = options;
  }

  /** Undefined while it is in no group. */
  get state(): MusicState | undefined {
    return this.#joined?.state;
  }

  /** Why it cannot join that group, if it cannot. */
  refusal(id: string): string | undefined {
    if (id === this.#left) return 'it has left that group';
    const isMissing = this.#options.output && !isOnPath('snapclient');
    return isMissing ? 'snapclient is not installed: run `sudo apt install snapclient`' : undefined;
  }

  join(id: string): void {
    if (this.#joined?.id === id) return;
    this.leave();
    const joined: Joined = { id, state: JOINING, early: [] };
    this.#joined = joined;
    this.#options.events.emit({ event: 'group.joined' });
    // Only a speaker in a group loads the WebSocket library.
    void import('./link.ts').then(({ GroupLink }) => {
      if (this.#joined !== joined) return;
      joined.link = new GroupLink(id, this.#options, {
        onNews: ({ state, event }) => {
          joined.state = state;
          this.setVolume(this.#volume);
          this.#options.events.emit(event ?? { event: 'queue.changed' });
        },
        onOver: () => this.#end(),
      });
      for (const request of joined.early) joined.link.send(request);
      this.setVolume(this.#volume);
    });
  }

  send(request: GroupRequest): void {
    if (this.#joined?.link) this.#joined.link.send(request);
    else this.#joined?.early.push(request);
  }

  /** The others play on. */
  leave(): void {
    this.send({ func: { name: 'linx_group', arguments: { id: null } } });
    this.#end();
  }

  /** Here it is silent at once, whether or not the platform can be told. */
  stopAll(): void {
    this.send({ func: { name: 'linx_stop' } });
    this.#end();
  }

  /** A second of sound is always on its way, which a pause must not wait for. */
  setVolume(level: number): void {
    this.#volume = level;
    this.#joined?.link?.setVolume(this.#joined.state.playing?.state === 'paused' ? 0 : level);
  }

  /** It stays a member, and is asked back when it runs again. */
  async close(): Promise<void> {
    const link = this.#joined?.link;
    this.#joined = undefined;
    await link?.close();
  }

  #end(): void {
    if (!this.#joined) return;
    const [{ id, state }, { events }] = [this.#joined, this.#options];
    this.#left = id;
    void this.close();
    const { url = '', title = '' } = state.playing ?? {};
    if (url) events.emit({ event: 'play.ended', url, title, reason: 'stopped' });
    events.emit({ event: 'group.left' });
  }
}
