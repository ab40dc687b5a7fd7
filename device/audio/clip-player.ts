import { messageOf } from '../../src/base/errors.ts';
import type { Player, PlayListener } from '../../src/playback/player.ts';
import { ClipServer } from './clip-server.ts';

/** Plays audio from memory, one clip at a time. Its player is started on first use. */
export class ClipPlayer {
  readonly #createPlayer: () => Player;
  readonly #server = new ClipServer();
  #player: Player | undefined;
  #latest: PlayListener | undefined;
  #volume = 100;

  constructor(createPlayer: () => Player) {
    this.#createPlayer = createPlayer;
  }

  warmUp(): Player {
    if (!this.#player) {
      this.#player = this.#createPlayer();
      this.#player.setVolume(this.#volume);
    }
    return this.#player;
  }

  play(audio: Buffer, listener: PlayListener): void {
    this.#latest = listener;
    this.#server.offer(audio).then(
      (url) => this.#latest === listener && this.warmUp().play(url, listener),
      (error) => listener.ended(messageOf(error)),
    );
  }

  stop(): void {
    this.#latest = undefined;
    this.#player?.stop();
  }

  setVolume(level: number): void {
    this.#volume = level;
    this.#player?.setVolume(level);
  }

  async close(): Promise<void> {
    this.stop();
    await Promise.all([this.#player?.close(), this.#server.close()]);
  }
}
