import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { spawn } from 'node:child_process';
import { messageOf } from '../../../src/base/errors.ts';
import { tryLaunch } from '../../../src/base/launch.ts';
import { oneLine } from '../../../src/base/text.ts';
import type { TrackOptions } from '../../../src/linx/funcs.ts';
import { NOT_AUDIO } from '../../../src/playback/player.ts';

/** What is decoded to. Its samples have 16 bits. */
export interface PcmFormat {
  rate: number;
  channels: 1 | 2;
}
export const STEREO: PcmFormat = { rate: 48_000, channels: 2 };
/** Left to itself, FFmpeg would make a mono file 3 dB softer than a speaker plays it alone. */
const TO_STEREO = 'pan=stereo|FL<FL+FC+0.5*BL+0.5*SL|FR<FR+FC+0.5*BR+0.5*SR';
const SILENT_SECONDS = 30;
/** Other formats, such as `concat` and `sdp`, name further files and hosts. */
const FORMATS =
  'mp3,aac,loas,flac,ogg,wav,w64,mov,matroska,mpegts,flv,asf,aiff,caf,au,ape,wv,mpc,mpc8,tta,tak,dsf,iff,ac3,eac3,dts,amr';

/** A URL of the platform's own, one behind a proxy, which alone may be HLS, or a whole file. */
export interface Input {
  url?: string;
  proxyUrl?: string;
  file?: Buffer;
}

export function argumentsFor({ url, proxyUrl }: Input, options: TrackOptions, { rate, channels }: PcmFormat): string[] {
  const { start_at = 0, end_at, resume_at = 0, gain_db = 0, speed = 1 } = options;
  const start = start_at + resume_at;
  const filters = [
    ...(channels === 2 ? [TO_STEREO] : []),
    `volume=${gain_db}dB`,
    ...(speed === 1 ? [] : [`atempo=${speed}`]),
  ];
  return [
    // A station's songs are told only at this level.
    ...['-loglevel', 'level+verbose'],
    ...['-hide_banner', '-nostdin', '-nostats', '-threads', '1', '-rw_timeout', String(SILENT_SECONDS * 1e6)],
    ...(url ? ['-reconnect', '1', '-reconnect_delay_max', '4'] : []),
    ...[
      '-protocol_whitelist',
      url ? 'http,tcp,crypto' : 'pipe',
      '-format_whitelist',
      proxyUrl ? `${FORMATS},hls` : FORMATS,
    ],
    ...(start > 0 ? ['-ss', start.toFixed(6)] : []),
    ...(end_at === undefined ? [] : ['-t', Math.max(0, end_at - start).toFixed(6)]),
    ...['-i', url ?? 'pipe:0', '-map', '0:a:0', '-af', filters.join()],
    ...['-f', 's16le', '-ac', String(channels), '-ar', String(rate), '-'],
  ];
}

/** One ffmpeg, which turns one input into samples as fast as they are read. */
export class Decoder {
  /** It gives the cause, if it failed. Samples may still wait to be read. */
  readonly exited: Promise<string | undefined>;
  /** The file's length in seconds, if it is known. */
  length: number | undefined;
  onSong: ((song: string) => void) | undefined;
  song: string | undefined;
  readonly #child: ChildProcessWithoutNullStreams | undefined;
  readonly #frameBytes: number;
  #lastError = '';

  constructor(input: Input, options: TrackOptions, format: PcmFormat) {
    const env = { PATH: process.env.PATH, http_proxy: input.proxyUrl };
    const { child, failure } = tryLaunch(() => spawn('ffmpeg', argumentsFor(input, options, format), { env }));
    this.#child = child;
    this.#frameBytes = 2 * format.channels;
    child?.stdin.on('error', () => {}).end(input.file);
    // Or Node would throw away what is unread when the process exits.
    child?.stdout.on('readable', () => {}).on('error', () => {});
    let rest = '';
    child?.stderr.setEncoding('utf8').on('data', (text: string) => {
      const lines = `${rest}${text}`.split('\n');
      rest = lines.pop()?.slice(0, 2000) ?? '';
      for (const line of lines) this.#read(line);
    });
    this.exited = child
      ? Promise.all([
          new Promise((resolve) => child.on('exit', resolve).on('error', resolve)),
          new Promise((resolve) => child.stderr.on('close', resolve)),
        ]).then(([code]) => (code === 0 ? undefined : this.#cause()))
      : failure.then(messageOf);
  }

  /** In pieces of whole frames, of at most `bytes`. */
  async *samples(bytes: number): AsyncGenerator<Buffer> {
    let held: Buffer = Buffer.alloc(0);
    for await (const chunk of this.#child?.stdout ?? []) {
      held = Buffer.concat([held, chunk]);
      while (held.length >= this.#frameBytes) {
        const piece = held.subarray(0, Math.min(bytes, held.length - (held.length % this.#frameBytes)));
        held = held.subarray(piece.length);
        yield piece;
      }
    }
  }

  kill(): void {
    this.#child?.kill('SIGKILL');
    this.#child?.stdout.destroy();
  }

  #read(line: string): void {
    const [, hours, minutes, seconds] = /^\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/.exec(line) ?? [];
    if (seconds) this.length ??= 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
    const song = /\] Metadata update for StreamTitle: (.*)/.exec(line)?.[1];
    if (song !== undefined) {
      this.song = song;
      this.onSong?.(song);
    }
    this.#lastError = /\[(?:error|fatal)\] (.+)/.exec(line)?.[1] ?? this.#lastError;
  }

  /** Its messages begin with the URL, which may be signed. */
  #cause(): string {
    const cause = oneLine(this.#lastError.replace(/\S*:\/\/\S*/g, ''), 200);
    return /invalid (data|argument)|stream map/i.test(cause) || !cause ? NOT_AUDIO : cause;
  }
}
