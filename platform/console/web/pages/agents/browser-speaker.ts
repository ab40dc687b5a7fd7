import { isObject, type JsonObject } from '../../../../../src/base/json.ts';
import { isHttpUrl } from '../../../../../src/base/text.ts';
import type { DeviceState, FuncOutcome, Playing, Report, Spoken } from '../../../../../src/linx/protocol.ts';
import type { Speaker } from '../../../../../src/linx/speaker.ts';
import { ApiError, request } from '../../api.ts';
import { textOf } from '../../format.ts';
import { language } from '../../preferences.ts';
import { toastError } from '../../signals.ts';

/** Matches one sentence, cut to a length that the platform synthesises in one request. */
const SENTENCE = /.{1,140}?(?:[。！？]|[.!?](?=\s)|$)|.{1,140}/gsu;
/** The share of its volume that music keeps while a reply is spoken. */
const DUCKED_GAIN = 0.25;

function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** The browser as a speaker: it runs funcs, and says replies over the music. It keeps no alarms. */
export class BrowserSpeaker implements Speaker {
  onChange = (): void => {};
  readonly #agentId: string;
  readonly #music = new Audio();
  readonly #voice = new Audio();
  /** `start` and `end` are seconds into the file. */
  #queue: (Pick<Playing, 'url' | 'title'> & { start: number; end: number })[] = [];
  #at = 0;
  #volume = 70;
  #role = '';
  #speech: AbortController | undefined;
  /** False once synthesis has failed, so that the failure is shown only once. */
  #canSynthesise = true;

  constructor(agentId: string) {
    this.#agentId = agentId;
    for (const event of ['playing', 'pause', 'waiting']) this.#music.addEventListener(event, () => this.onChange());
    this.#music.addEventListener('ended', () => this.#playAt(this.#at + 1));
    this.#music.addEventListener('timeupdate', () => {
      if (this.#music.currentTime >= (this.#queue[this.#at]?.end ?? Number.POSITIVE_INFINITY))
        this.#playAt(this.#at + 1);
    });
    this.#music.addEventListener('error', () => {
      toastError(new ApiError('cannot play', this.#queue[this.#at]?.title));
      this.#playAt(this.#at + 1);
    });
  }

  get state(): DeviceState {
    const [track, { paused, readyState }] = [this.#queue[this.#at], this.#music];
    return {
      playing: track
        ? {
            url: track.url,
            title: track.title,
            state: paused ? 'paused' : readyState < HTMLMediaElement.HAVE_FUTURE_DATA ? 'loading' : 'playing',
          }
        : null,
      queued: Math.max(0, this.#queue.length - this.#at - 1),
      volume: this.#volume,
      role_prompt: this.#role,
      language: language(),
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      alarms: [],
      rung: null,
    };
  }

  /** Resolves once the funcs have run. The result's text and audio blocks go on playing after that. */
  async push({ content, structuredContent }: JsonObject): Promise<Report> {
    const funcs = this.#run(objectsIn(isObject(structuredContent) && structuredContent.funcs));
    const blocks = objectsIn(content);
    const texts = blocks.filter(({ type, text }) => type === 'text' && text).map(({ text }) => textOf(text));
    const said = this.#canSynthesise ? texts : [];
    const clips = blocks.filter(({ type }) => type === 'audio');
    if (blocks.length > 0)
      this.#say(said.join('\n'), clips).catch((error) => {
        this.#canSynthesise = false;
        toastError(error);
      });
    return { funcs, said };
  }

  stopSpeaking(): void {
    this.#speech?.abort();
    this.#voice.pause();
  }

  #run(funcs: JsonObject[]): FuncOutcome[] {
    const outcomes: FuncOutcome[] = [];
    let [hasPlayed, putNext] = [false, 0];
    for (const { name, arguments: given } of funcs) {
      const args = isObject(given) ? given : {};
      const url = textOf(args.audio_url).trim();
      const isPlay = (name === 'linx_play' || name === 'linx_enqueue') && isHttpUrl(url);
      if (isPlay) {
        const starts = name === 'linx_play' ? !hasPlayed : this.#queue.length === 0;
        if (starts) this.#queue = [];
        const at = args.next && !starts ? this.#at + ++putNext : this.#queue.length;
        this.#queue.splice(at, 0, {
          url,
          title: textOf(args.title ?? '').slice(0, 500),
          start: (Number(args.start_at) || 0) + (Number(args.resume_at) || 0),
          end: Number(args.end_at) || Number.POSITIVE_INFINITY,
        });
        if (starts) this.#playAt(0);
        hasPlayed = true;
      }
      outcomes.push({ name: textOf(name), status: isPlay || this.#control(name, args) ? 'done' : 'skipped' });
    }
    this.#applyVolume();
    this.onChange();
    return outcomes;
  }

  /** Speaks the text, then plays the clips. Each sentence is fetched while the one before it plays. */
  async #say(text: string, clips: JsonObject[]): Promise<void> {
    this.stopSpeaking();
    this.#speech = new AbortController();
    const { signal } = this.#speech;
    const sentences = (text.match(SENTENCE) ?? []).filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
    const soundOf = (at: number): Promise<Spoken> | undefined => {
      const body = { text: sentences[at], language: language() };
      const sound = body.text ? request<Spoken>('POST', `/agents/${this.#agentId}/speak`, body) : undefined;
      sound?.catch(() => {});
      return sound;
    };
    for (let [at, next] = [0, soundOf(0)]; next && !signal.aborted; ) {
      const { mime_type, audio } = await next;
      next = soundOf(++at);
      await this.#playClip(mime_type, audio, signal);
    }
    for (const { mimeType, data } of clips) await this.#playClip(textOf(mimeType), textOf(data), signal);
  }

  /** Returns false for a func that only a real speaker can run. */
  #control(name: unknown, { level, delta, role_prompt, seconds, position, mode, speed }: JsonObject): boolean {
    const stop = (): void => {
      this.stopSpeaking();
      this.#playAt(this.#queue.length);
    };
    const actions = new Map<unknown, () => unknown>([
      ['linx_stop', stop],
      ['linx_pause', () => this.#music.pause()],
      ['linx_resume', () => this.#queue.length > 0 && this.#music.play().catch(() => {})],
      ['linx_next', () => this.#playAt(this.#at + 1)],
      ['linx_previous', () => this.#playAt(Math.max(0, this.#at - 1))],
      [
        'linx_volume',
        () => (this.#volume = Math.max(0, Math.min(100, Number(level ?? this.#volume + Number(delta)) || 0))),
      ],
      [
        'linx_seek',
        () => (this.#music.currentTime = Number(position ?? this.#music.currentTime + Number(seconds)) || 0),
      ],
      ['linx_speed', () => (this.#music.playbackRate = Math.max(0.5, Math.min(3, Number(speed) || 1)))],
      ['linx_repeat', () => (this.#music.loop = mode === 'one')],
      ['change_role', () => (this.#role = textOf(role_prompt ?? '').slice(0, 20_000))],
    ]);
    actions.get(name)?.();
    return actions.has(name);
  }

  #playAt(at: number): void {
    const track = this.#queue[at];
    this.#at = at;
    this.#music.loop = false;
    if (track) {
      this.#music.src = track.url;
      this.#music.currentTime = track.start;
      // The "error" listener reports a failure.
      this.#music.play().catch(() => {});
    } else {
      this.#queue = [];
      this.#music.removeAttribute('src');
      this.#music.load();
    }
    this.onChange();
  }

  async #playClip(type: string, base64: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    await new Promise((resolve) => {
      Object.assign(this.#voice, { src: `data:${type};base64,${base64}`, onpause: resolve, onerror: resolve });
      this.#voice.play().catch(resolve);
      this.#applyVolume();
    });
    this.#applyVolume();
  }

  #applyVolume(): void {
    this.#voice.volume = (this.#volume / 100) ** 2;
    this.#music.volume = this.#voice.volume * (this.#voice.paused || this.#voice.error ? 1 : DUCKED_GAIN);
  }
}
