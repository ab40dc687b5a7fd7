import { backoffMs } from '../../src/base/backoff.ts';
import { messageOf } from '../../src/base/errors.ts';
import { isObject, type JsonObject } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';
import type { TrackOptions } from '../../src/linx/funcs.ts';
import {
  NO_SOUND,
  NOT_AUDIO,
  type Player,
  type PlayListener,
  PROGRESS_MS,
  type SeekMode,
  START_MS,
} from '../../src/playback/player.ts';
import { audioDevice, MpvProcess } from './mpv-process.ts';
import type { SoundServer } from './sound-server.ts';

/** The next track is opened this long before it is due. Any earlier, and both would fill their caches. */
const PRELOAD_SECONDS = 3;
const SONG = 'metadata/by-key/icy-title';

export interface MpvOptions {
  speaker?: string;
  soundServer?: SoundServer;
  startMs?: number;
}

interface Track {
  listener: PlayListener;
  options: TrackOptions;
  /** Until it has started, its deadline. Then the next look at its position. */
  timer: NodeJS.Timeout;
  /** Seconds, as the last look gave them. */
  position?: number;
  length?: number;
  isList?: boolean;
  /** The track that mpv will go on with by itself. `load` is the command that added it. */
  next?: { load: string; entry?: number };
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
  /** Set only while the listener hears of a track's end, at which mpv has begun this one. */
  #begun: Track['next'];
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

  play(url: string, listener: PlayListener, options: TrackOptions = {}): void {
    this.#forgetTrack();
    const timer = setTimeout(() => {
      this.stop();
      listener.ended(NO_SOUND);
    }, this.#startMs);
    const track: Track = { listener, options, timer, entriesLeft: 1, started: false };
    this.#track = track;
    const load = loadCommand(url, options);
    if (this.#begun?.load === JSON.stringify(load)) track.entry = this.#begun.entry;
    if (track.entry !== undefined) return;
    try {
      const server = this.#soundServer?.address();
      if (server) this.#running().send(['set_property', 'pulse-host', server]);
      this.#running().send(['set_property', 'audio-device', server ? 'pulse' : audioDevice(this.#speaker)]);
    } catch (error) {
      this.#mpv?.send(['stop']);
      queueMicrotask(() => this.#end(track, `the sound cards cannot be listed (${messageOf(error)})`));
      return;
    }
    this.#running().send(load, ({ data, error }) => {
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
    const { options: { start_at } = {}, position = 0 } = this.#track ?? {};
    // A stretch of a file must not be left at its start.
    if (start_at === undefined) this.#mpv?.send(['seek', seconds, `${mode}+exact`]);
    else {
      const within = Math.max(0, mode === 'absolute' ? seconds : position + seconds);
      this.#mpv?.send(['seek', start_at + within, 'absolute+exact']);
    }
  }

  setSpeed(speed: number): void {
    this.#mpv?.send(['set_property', 'speed', speed]);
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
    this.#mpv.send(['observe_property', 1, SONG]);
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
    } else if (event.event === 'property-change' && typeof event.data === 'string') {
      this.#onSong(track, event.data);
    } else if (event.event === 'end-file') {
      this.#onEntryEnd(track, event);
    }
  }

  #onEntryEnd(track: Track, { reason, file_error, playlist_insert_num_entries }: JsonObject): void {
    track.entriesLeft += Number(playlist_insert_num_entries ?? 0) - 1;
    track.isList ||= playlist_insert_num_entries !== undefined;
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
    clearTimeout(track.timer);
    if (track.listener.progressed) {
      track.timer = setInterval(() => this.#look(track), PROGRESS_MS);
      this.#look(track);
    }
    track.listener.started();
  }

  /** A recording of a station may have its song in a tag. Unlike the station, it has a size. */
  #onSong(track: Track, song: string): void {
    this.#mpv?.send(['get_property', 'file-size'], ({ data }) => {
      if (this.#track === track && (track.options.live || !(Number(data) > 0))) track.listener.titled?.(song);
    });
  }

  #look(track: Track): void {
    const { start_at = 0, end_at, live } = track.options;
    if (live) return;
    this.#mpv?.send(['get_property', 'duration'], ({ data }) => {
      const end = end_at ?? data;
      if (typeof end === 'number') track.length = end - start_at;
    });
    this.#mpv?.send(['get_property', 'time-pos'], ({ data }) => {
      if (this.#track !== track || typeof data !== 'number') return;
      track.position = data - start_at;
      track.listener.progressed?.(track.position, track.length);
      const isNearEnd =
        (track.length ?? Number.POSITIVE_INFINITY) - track.position < PRELOAD_SECONDS * (track.options.speed ?? 1);
      if (isNearEnd && !track.isList) this.#preload(track);
    });
  }

  #preload(track: Track): void {
    const upcoming = track.listener.upcoming?.();
    const load = upcoming && loadCommand(upcoming.url, upcoming.options);
    if (JSON.stringify(load) === track.next?.load) return;
    const next: Track['next'] = load && { load: JSON.stringify(load) };
    track.next = next;
    this.#mpv?.send(['playlist-clear']);
    if (!next) return;
    this.#mpv?.send({ ...load, flags: 'append' }, ({ data }) => {
      if (isObject(data)) next.entry = Number(data.playlist_entry_id);
    });
  }

  #end(track: Track, failure?: string): void {
    if (this.#track !== track) return;
    this.#forgetTrack();
    this.#begun = failure ? undefined : track.next;
    track.listener.ended(failure);
    this.#begun = undefined;
    if (track.next && !this.#track) this.#mpv?.send(['stop']);
  }

  #forgetTrack(): void {
    clearTimeout(this.#track?.timer);
    this.#track = undefined;
  }
}

/** With named arguments, since newer versions have moved the options' place. They hold for this file alone. */
function loadCommand(
  url: string,
  { start_at = 0, end_at, resume_at = 0, gain_db, speed = 1 }: TrackOptions,
): JsonObject {
  const start = start_at + resume_at;
  const options = {
    speed: String(speed),
    ...(start > 0 && { start: start.toFixed(6) }),
    ...(end_at !== undefined && { end: end_at.toFixed(6) }),
    ...(gain_db && { 'replaygain-fallback': gain_db.toFixed(2) }),
  };
  return { name: 'loadfile', url, options };
}
