import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClipPlayer } from '../../../device/audio/clip-player.ts';
import { GroupMember } from '../../../device/audio/group/member.ts';
import { Events } from '../../../device/state/events.ts';
import { Profile } from '../../../device/state/profile.ts';
import { StateFile } from '../../../device/state/state.ts';
import { deviceState, report as reportSchema } from '../../../src/linx/protocol.ts';
import { Alarms } from '../../../src/speaker/alarms.ts';
import { Executor } from '../../../src/speaker/executor.ts';
import { Speaker } from '../../../src/speaker/speaker.ts';
import { play } from '../../support/audio.ts';
import { awkwardText, damaged, forAll, json } from '../../support/property.ts';
import { recordingLog, tempDir } from '../../support/system.ts';

/** The real parts, down to a player that only notes its URLs: the mock would request them. */
function rig() {
  const [dir, log, events, played, told] = [tempDir(), recordingLog(), new Events('d'), [], []];
  let track: { ended(): void } | undefined;
  const silent = { play() {}, stop() {}, setPaused() {}, setVolume() {}, close() {} };
  const music = {
    ...silent,
    play(url, listener) {
      played.push(url);
      track = listener;
    },
    stop: () => (track = undefined),
  };
  const state = new StateFile(dir, log);
  const profile = new Profile({ language: 'en', wakePhrase: [] }, state);
  const shared = { state, profile, events, log };
  const speaker = new Speaker({
    ...shared,
    group: new GroupMember(shared),
    volume: 70,
    music,
    clips: new ClipPlayer(() => silent),
  });
  const alarms = new Alarms({ ...shared, ringer: speaker.ringer });
  const executor = new Executor({ ...shared, speaker, alarms });
  events.subscribe((event) => told.push(event));
  const finishTrack = () => {
    const ending = track;
    track = undefined;
    ending?.ended();
  };
  return { dir, log, played, told, state, speaker, alarms, executor, finishTrack };
}

/** The protocol's rules, written apart from the device: the tracks behind us, and those from the current one on. */
class Model {
  behind = [];
  ahead = [];
  played = [];
  paused = false;
  volume = 70;
  role = '';

  begin() {
    this.paused = false;
    this.played.push(...this.ahead.slice(0, 1));
    return true;
  }

  /** Gives whether it was done. */
  run({ name, arguments: args }, isFirstPlay) {
    if (name === 'linx_stop' || (name === 'linx_play' && isFirstPlay)) [this.behind, this.ahead] = [[], []];
    if (name === 'linx_play' && this.ahead.push(args.audio_url) === 1) this.begin();
    if (name === 'change_role') this.role = args.role_prompt.trim();
    if (name === 'linx_volume') this.volume = Math.max(0, Math.min(100, args.level ?? this.volume + args.delta));
    if (name === 'linx_previous') {
      this.ahead.unshift(...this.behind.splice(-1));
      return this.ahead.length > 0 && this.begin();
    }
    if (!/next|pause|resume/.test(name)) return true;
    if (this.ahead.length === 0) return false;
    this.paused = name === 'linx_pause';
    if (name === 'linx_next') this.behind.push(this.ahead.shift());
    return name !== 'linx_next' || this.begin();
  }
}

const func = (name, args) => ({ name, arguments: args });
const valid = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .tuple(fc.constantFrom('http', 'https'), fc.nat(99))
      .map(([scheme, n]) => play(`${scheme}://127.0.0.1/${n}`)),
  },
  {
    weight: 4,
    arbitrary: fc.constantFrom('stop', 'pause', 'resume', 'next', 'previous').map((name) => func(`linx_${name}`)),
  },
  fc.nat(100).map((level) => func('linx_volume', { level })),
  fc.integer({ min: -100, max: 100 }).map((delta) => func('linx_volume', { delta })),
  awkwardText.map((role_prompt) => func('change_role', { role_prompt })),
);
const invalid = fc.oneof(
  fc
    .constantFrom(
      'file:///a.mp3',
      '/a.mp3',
      'ftp://127.0.0.1/a',
      'av://lavfi:sine',
      'xhttp://127.0.0.1',
      'http://',
      '',
      7,
    )
    .map((url) => play(url)),
  fc
    .constantFrom({}, { level: 101 }, { level: -1 }, { level: '5' }, { level: 5, delta: 5 })
    .map((args) => func('linx_volume', args)),
  fc.constantFrom('LINX_STOP', 'constructor', '__proto__', '', 'change_role').map((name) => func(name, {})),
  fc.constantFrom(null, 'linx_stop', ['linx_stop'], { name: 1 }),
);
const entries = fc.array(
  fc.oneof(
    { weight: 4, arbitrary: fc.record({ entry: valid, isValid: fc.constant(true) }) },
    fc.record({ entry: invalid }),
  ),
  { maxLength: 8 },
);
const results = fc.record({
  entries,
  /** The same shape in a text block, where it must do nothing. */
  decoys: fc.array(valid, { maxLength: 2 }),
  isError: fc.constantFrom(undefined, false, false, false, true),
  code: fc.oneof({ weight: 5, arbitrary: fc.constantFrom(0, undefined) }, fc.constantFrom(1, -1, 200, '0')),
  tracksThatEnd: fc.nat(2),
});

test('any run of results does what the protocol says: each func once, in order, past the invalid ones', () =>
  forAll(fc.array(results, { minLength: 1, maxLength: 5 }), (history) => {
    const [{ executor, speaker, state, played, told, finishTrack }, model] = [rig(), new Model()];
    for (const { entries, decoys, isError, code, tracksThatEnd } of history) {
      const content = [{ type: 'text', text: JSON.stringify({ code: 0, message: '', funcs: decoys }) }];
      const funcs = entries.map(({ entry }) => entry);
      const report = executor.execute({ content, isError, funcs: decoys, structuredContent: { code, funcs } });

      const mayRun = !isError && (code === 0 || code === undefined);
      const firstPlay = entries.findIndex(({ entry, isValid }) => isValid && entry.name === 'linx_play');
      const done = entries.map(({ entry, isValid }, at) => mayRun && isValid && model.run(entry, at === firstPlay));
      expect(report.funcs.map(({ status }) => status)).toEqual(done.map((isDone) => (isDone ? 'done' : 'skipped')));
      expect(told.splice(0).filter(({ event }) => event === 'func.skipped')).toMatchObject(
        report.funcs.filter((_, at) => !done[at]).map(({ name }) => ({ name, reason: expect.stringMatching(/\w/) })),
      );

      for (let n = 0; n < tracksThatEnd && !model.paused; n++) {
        finishTrack();
        model.run(func('linx_next'));
      }
      const { playing, queued } = speaker.queue;
      expect([
        played,
        playing?.url,
        playing?.state === 'paused',
        queued,
        speaker.volume,
        state.saved.role_prompt,
      ]).toEqual([
        model.played,
        model.ahead[0],
        model.paused && model.ahead.length > 0,
        model.ahead.slice(1).length,
        model.volume,
        model.role,
      ]);
    }
  }));

const FUNCS = [
  play('http://127.0.0.1/a', 'A'),
  func('linx_volume', { level: 5 }),
  func('linx_volume', { delta: 99.5 }),
  func('change_role', { role_prompt: 'pirate' }),
  func('linx_alarm', { id: 'a', at: '2100-01-01T07:00', label: 'Up', repeat: ['mon'] }),
  func('linx_alarm_cancel', { id: 'a' }),
  func('linx_configure', { language: 'zh', time_zone: 'Asia/Shanghai', wake_phrases: ['Hello Marigold'] }),
];
const BLOCKS = [
  { type: 'text', text: 'Hello' },
  { type: 'text', text: '{"code":0,"message":"Done"}' },
  { type: 'resource', resource: { uri: 'a:b', mimeType: 'text/plain' } },
  { type: 'audio', data: '', mimeType: 'audio/wav' },
];
const soundOrNot = (values) =>
  fc.array(fc.constantFrom(...values).chain((value) => fc.oneof(fc.constant(value), damaged(value))));
const oddPlay = fc
  .tuple(fc.constantFrom('', 'http://', ' HTTPS://127.0.0.1/', 'file://'), awkwardText)
  .map((parts) => play(parts.join(''), parts[1].repeat(100)));
const junkResult = fc
  .record({
    content: fc.oneof({ weight: 5, arbitrary: soundOrNot(BLOCKS) }, json),
    structuredContent: fc.oneof(
      {
        weight: 5,
        arbitrary: fc.record({
          funcs: fc.tuple(fc.array(oddPlay, { maxLength: 2 }), soundOrNot(FUNCS)).map((lists) => lists.flat()),
        }),
      },
      json,
    ),
  })
  .map((result) => JSON.parse(JSON.stringify(result)));

test('no junk throws, plays anything but http(s), or leaves a state that cannot be reported or loaded', () =>
  forAll(junkResult, (result) => {
    const { executor, speaker, alarms, state, played, dir, log } = rig();
    try {
      reportSchema.parse(executor.execute(result));
    } finally {
      alarms.stop();
    }
    const { playing, queued } = speaker.queue;
    deviceState.parse({
      role_prompt: state.saved.role_prompt,
      playing,
      queued,
      volume: speaker.volume,
      alarms: alarms.pending,
      language: 'en',
    });
    expect(played.filter((url) => !/^https?:\/\/[!-~]+$/.test(url))).toEqual([]);
    expect([new StateFile(dir, log).saved, log.lines]).toEqual([state.saved, []]);
  }));
