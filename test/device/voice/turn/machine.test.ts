import fc from 'fast-check';
import { expect, test } from 'vitest';
import { atRest, DEADLINE_MS, MAX_FOLLOW_UPS, step } from '../../../../device/voice/turn/machine.ts';

const WAKE = { type: 'wake', wake: { from: 0, to: 9, phrase: 'x', score: 0 } };
const RECORDED = { type: 'recorded', recording: { samples: new Int16Array(1) } };
const answered = (asked, isQuiet) => ({ type: 'answered', asked, isQuiet });
const INPUTS = [
  WAKE,
  RECORDED,
  { type: 'phrase-only', to: 9 },
  ...[true, false].flatMap((asked) => [answered(asked, true), answered(asked, false)]),
  ...'button silence mic-lost sound quiet deadline stop mute unmute'.split(' ').map((type) => ({ type })),
];

function run(inputs, onStep = () => {}) {
  let machine = atRest(false);
  return inputs.map((given) => {
    const input = typeof given === 'string' ? { type: given } : given;
    const [next, effects] = step(machine, input);
    onStep(
      machine,
      input,
      next,
      effects.map(({ type }) => type),
    );
    machine = next;
    return machine.state;
  });
}

function forAnyHistory(onStep) {
  const history = fc.array(fc.constantFrom(...INPUTS), { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(history, (inputs) => void run(inputs, onStep)),
    { seed: 1, numRuns: 300 },
  );
}

test('every state but rest has a deadline, which leads to rest', () => {
  forAnyHistory((_, __, machine) => {
    const { state } = atRest(machine.isMuted);
    expect(DEADLINE_MS[machine.state] === undefined).toBe(machine.state === state);
    expect(step(machine, { type: 'deadline' })[0].state).toBe(state);
  });
});

test('it never listens while muted', () => {
  forAnyHistory((_, __, after) => {
    expect(after.isMuted && after.state === 'listening').toBe(false);
  });
});

test('it opens the microphone exactly when it enters listening', () => {
  forAnyHistory((before, _, after, effects) => {
    expect(effects.includes('listen')).toBe(after.state === 'listening' && before.state !== 'listening');
  });
});

test('only mute and unmute change the mute', () => {
  forAnyHistory((before, { type }, after) => {
    expect(after.isMuted).toBe(type.endsWith('mute') ? type === 'mute' : before.isMuted);
  });
});

test('while muted, nothing opens the microphone or sends what it heard', () => {
  forAnyHistory((_, { type }, after, effects) => {
    // While muted, `recorded` can only be a tester's file.
    if (after.isMuted && type !== 'recorded') expect(effects.join()).not.toMatch(/listen|send|finish/);
  });
});

test('from any state, once unmuted, the wake phrase and the button each lead to listening', () => {
  forAnyHistory((_, __, machine) => {
    const [unmuted] = step(machine, { type: 'unmute' });
    for (const input of [WAKE, { type: 'button' }]) expect(step(unmuted, input)[0].state).toBe('listening');
  });
});

test('a turn that is no longer waited for was answered or cut off', () => {
  forAnyHistory((before, input, after, effects) => {
    const isDropped = before.isWaiting && (!after.isWaiting || effects.includes('send'));
    const isAccountedFor = /answered|phrase-only/.test(input.type) || /interrupt|cancel/.test(effects.join());
    expect(isDropped && !isAccountedFor).toBe(false);
  });
});

test('a streamed reply goes between thinking and speaking, and its question opens the microphone at its end', () => {
  expect(run([WAKE, RECORDED, 'sound', 'quiet', 'sound', answered(true, false), 'quiet', 'silence']).join(' ')).toBe(
    'listening thinking speaking thinking speaking speaking listening idle',
  );
});

test('questions cannot keep the microphone open for ever', () => {
  const states = run([
    WAKE,
    ...Array.from({ length: MAX_FOLLOW_UPS + 1 }, () => [RECORDED, answered(true, true)]).flat(),
  ]);
  expect([states.at(-3), states.at(-1)]).toEqual(['listening', 'idle']);
});
