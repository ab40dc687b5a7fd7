import { backoffMs } from '../../src/base/backoff.ts';
import { messageOf } from '../../src/base/errors.ts';
import { isObject, type JsonObject } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';
import {
  NO_SOUND,
  NOT_AUDIO,
  type Player,
  type PlayListener,
  type SeekMode,
  START_MS,
} from '../../src/playback/player.ts';
import { audioDevice, MpvProcess } from './mpv-process.ts';
import type { SoundServer } from './sound-server.ts';

export interface MpvOptions {
  speaker?: string;
  soundServer?: SoundServer;
  startMs?: number;
}

interface Track {
  listener: PlayListener;
  deadline: NodeJS.Timeout;
  /** mpv's id for our entry. Ids only grow, so events with a lower one are about a track that we replaced. */
  entry?: number;
  /** Entries yet to end. A URL that turns out to be an m3u list becomes several. */
  entriesLeft: number;
  started: boolean;
  /** mpv's events say only "loading failed". The cause is in its log. */
  cause?: string;
}

/** Plays through one mpv that waits idle between tracks, which is several times quicker than starting one for each. */
export class MpvPlayer implements Player {
  readonly #log: Logger;
  readonly #startMs: number;
  readonly #speaker: string | undefined;
  readonly #soundServer: SoundServer | undefined;
  #mpv: MpvProcess | undefined;
  #track: Track | undefined;
  #openEntry = 0;
  #volume = 100;
  #deaths = 0;
  #restart: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(log: Logger, { speaker, soundServer, startMs = START_MS }: MpvOptions = {}) {
    this.#speaker = speaker;
    this.#soundServer = soundServer;
    this.#log = log;
    this.#startMs = startMs;
    this.#running();
  }

  play(url: string, listener: PlayListener): void {
    this.#forgetTrack();
    const deadline = setTimeout(() => {
      this.stop();
      listener.ended(NO_SOUND);
    }, this.#startMs);
    const track: Track = { listener, deadline, entriesLeft: 1, started: false };
    this.#track = track;
    try {
      const server = this.#soundServer?.address();
      if (server) this.#running().send(['set_property', 'pulse-host', server]);
      this.#running().send(['set_property', 'audio-device', server ? 'pulse' : audioDevice(this.#speaker)]);
    } catch (error) {
      this.#mpv?.send(['stop']);
      queueMicrotask(() => this.#end(track, `the sound cards cannot be listed (${messageOf(error)})`));
      return;
    }
    this.#running().send(['loadfile', url], ({ data, error }) => {
      if (isObject(data)) track.entry = Number(data.playlist_entry_id);
      else this.#end(track, `mpv refused the URL: ${error}`);
    });
    this.setPaused(false);
  }

  stop(): void {
    this.#forgetTrack();
    this.#mpv?.send(['stop']);
  }

  setPaused(paused: boolean): void {
    this.#mpv?.send(['set_property', 'pause', paused]);
  }

  seek(seconds: number, mode: SeekMode): void {
    this.#mpv?.send(['seek', seconds, `${mode}+exact`]);
  }

  setVolume(level: number): void {
    this.#volume = level;
    this.#mpv?.send(['set_property', 'volume', level]);
  }

  /** An mpv that hangs is killed for not answering, so this waits for ever only if it cannot even be killed. */
  async checkHealth(): Promise<void> {
    const mpv = this.#mpv;
    if (mpv) await new Promise((resolve) => mpv.ping(resolve));
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#forgetTrack();
    clearTimeout(this.#restart);
    this.#mpv?.kill('closed');
    await this.#mpv?.exited;
  }

  #running(): MpvProcess {
    if (this.#mpv) return this.#mpv;
    clearTimeout(this.#restart);
    this.#openEntry = 0;
    this.#mpv = new MpvProcess({ event: (event) => this.#onEvent(event), exited: (cause) => this.#onExit(cause) });
    this.#mpv.send(['request_log_messages', 'warn']);
    this.setVolume(this.#volume);
    return this.#mpv;
  }

  #onExit(cause: string): void {
    this.#mpv = undefined;
    if (this.#closed) return;
    // One line for each run of deaths, so that an mpv that cannot start does not fill the log.
    if (this.#deaths === 0) this.#log.warn(`${cause}. Starting it again.`);
    this.#restart = setTimeout(() => this.#running(), backoffMs(this.#deaths++));
    if (this.#track) this.#end(this.#track, cause);
  }

  #onEvent(event: JsonObject): void {
    if (event.event === 'start-file') this.#openEntry = Number(event.playlist_entry_id);
    const track = this.#track;
    if (track?.entry === undefined || this.#openEntry < track.entry) return;
    if (event.event === 'log-message' && event.prefix === 'ffmpeg') {
      track.cause ??= String(event.text)
        .trim()
        .replace(/^\w+: /, '');
    } else if (event.event === 'playback-restart' && !track.started) {
      // mpv sends this even while it is failing to open the sound card, so ask whether it has one.
      this.#mpv?.send(['get_property', 'current-ao'], ({ data }) => data && this.#begin(track));
    } else if (event.event === 'end-file') {
      this.#onEntryEnd(track, event);
    }
  }

  #onEntryEnd(track: Track, { reason, file_error, playlist_insert_num_entries }: JsonObject): void {
    track.entriesLeft += Number(playlist_insert_num_entries ?? 0) - 1;
    // A very short sound can be over before mpv has answered the question above.
    if (reason === 'eof') this.#begin(track);
    if (track.entriesLeft > 0) return;
    if (reason === 'eof') this.#end(track);
    // mpv's log can trail its events, but not the answer to a later question.
    else if (file_error === 'loading failed') this.#mpv?.ping(() => this.#end(track, track.cause ?? file_error));
    else this.#end(track, !file_error || file_error === 'unrecognized file format' ? NOT_AUDIO : String(file_error));
  }

  #begin(track: Track): void {
    if (this.#track !== track || track.started) return;
    track.started = true;
    this.#deaths = 0;
    clearTimeout(track.deadline);
    track.listener.started();
  }

  #end(track: Track, failure?: string): void {
    if (this.#track !== track) return;
    this.#forgetTrack();
    track.listener.ended(failure);
  }

  #forgetTrack(): void {
    clearTimeout(this.#track?.deadline);
    this.#track = undefined;
  }
}
