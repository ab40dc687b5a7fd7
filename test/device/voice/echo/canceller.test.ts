import { expect, test } from 'vitest';
import { EchoCanceller } from '../../../../device/voice/echo/canceller.ts';
import { History } from '../../../../device/voice/echo/history.ts';
import { openSpeex } from '../../../../device/voice/echo/speex.ts';
import { levelOf, mixed, reflected, reflections, seeded, silence } from '../../../../scripts/bench/voice/room.ts';
import { RATE, toFloats, toIntegers } from '../../../../src/audio/wav.ts';
import { needs } from '../../../support/system.ts';

const [SECONDS, CHUNK] = [16, 1024];

/** Noise with more bass than treble, as music has. */
function music(seed) {
  const random = seeded(seed);
  let low = 0;
  return silence(SECONDS).map(() => (low = 0.8 * low + 0.1 * (random() - 0.5)));
}

const PLAYED = music(1);
const IN_ROOM = reflected(PLAYED, reflections(seeded(2)));

/** The echo at a microphone whose position `at` hears position `positionOf(at)` of the room. */
function echoOf(positionOf) {
  const [room, echo] = [new History(), silence(SECONDS)];
  for (let at = 0; at < echo.length; at += 64) {
    room.add(toIntegers(IN_ROOM.subarray(room.end, at + 4000)));
    echo.set(toFloats(room.readBetween(positionOf(at), 64)), at);
  }
  return echo;
}

/** `lead` is how many samples earlier than the microphone's the played stream arrives. */
function cancelled(heard, { played = PLAYED, lead = 0 } = {}) {
  const [canceller, blocks] = [new EchoCanceller(openSpeex()), []];
  for (let [at, given] = [0, 0]; at < heard.length; at += CHUNK) {
    for (; given < at + CHUNK + lead; given += 700)
      blocks.push(...canceller.played(toIntegers(played.subarray(given, given + 700))));
    blocks.push(...canceller.heard(toIntegers(heard.subarray(at, at + CHUNK))));
  }
  return toFloats(Int16Array.from([...blocks, ...canceller.rest()].flatMap((block) => [...block])));
}

const ending = (sound) => sound.subarray(-3 * RATE, -RATE);
const decibelsUnder = (sound, other) => 20 * Math.log10(levelOf(ending(other)) / levelOf(ending(sound)));

test.for([
  ['at once', (at) => at - 300, 0],
  ['0.6 s late, as over Bluetooth', (at) => at - 9600, 0],
  ['before what was played has reached us', (at) => at - 100, -2000],
  ['on a clock that is 100 ppm fast', (at) => at * (1 - 1e-4) - 1000, 0],
  ['on a clock that is 100 ppm slow', (at) => at * (1 + 1e-4) - 1000, 0],
  ['after the microphone has lost samples', (at) => at - (at < 7 * RATE ? 3000 : 1234), 0],
])('an echo that comes %s is taken 20 dB down', ([, positionOf, lead], context) => {
  needs(context, 'pulseaudio');
  const echo = echoOf(positionOf);
  expect(decibelsUnder(cancelled(echo, { lead }), echo)).toBeGreaterThan(20);
});

test('a voice 10 dB under the echo comes out at its own level', (context) => {
  needs(context, 'pulseaudio');
  const voice = music(3).map((sample, at) => (at < (SECONDS - 3) * RATE ? 0 : sample / 3));
  const left = cancelled(
    mixed(
      echoOf((at) => at - 300),
      voice,
      1,
    ),
  );
  expect(Math.abs(decibelsUnder(left, voice))).toBeLessThan(2);
});

test.for([
  ['nothing plays', silence(SECONDS)],
  ['the microphone does not hear what plays', music(4)],
])('while %s, every sample passes unchanged', ([, played], context) => {
  needs(context, 'pulseaudio');
  const heard = toFloats(toIntegers(PLAYED));
  expect(Buffer.from(cancelled(PLAYED, { played }).buffer).equals(Buffer.from(heard.buffer))).toBe(true);
});

test('the microphone is held back for 0.2 s at most when what was played stops coming', (context) => {
  needs(context, 'pulseaudio');
  const [canceller, echo] = [new EchoCanceller(openSpeex()), echoOf((at) => at - 300)];
  for (let at = 0; at < 6 * RATE; at += CHUNK) {
    if (at < 4 * RATE) canceller.played(toIntegers(PLAYED.subarray(at, at + CHUNK)));
    canceller.heard(toIntegers(echo.subarray(at, at + CHUNK)));
    expect(canceller.rest()[0].length).toBeLessThanOrEqual(0.2 * RATE);
  }
});
