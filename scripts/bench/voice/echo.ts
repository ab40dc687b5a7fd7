import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sendCommand } from '../../../device/control/client.ts';
import { syllablesIn } from '../../../device/settings/wake-phrase.ts';
import { RATE } from '../../../src/audio/wav.ts';
import { benchDir, printTable } from '../harness.ts';
import { Rig } from '../rig.ts';
import { type BenchSetup, type Build, share, soundOf } from '../setup.ts';
import { liveDevice, voicePlatform } from './builds.ts';
import { LiveRoom } from './live-room.ts';
import { concatenated, levelOf, silence, speechLevelOf, trimmed } from './room.ts';
import { recite } from './speakers.ts';

const TAKES_OF_EACH_PHRASE = 20;
const MUSIC_DECIBELS = 10;
/** Each take has another stretch of the music, which has played this long when the voice begins. */
const [STRETCH_SECONDS, LEAD_SECONDS] = [12, 3];
const MUSIC_LEVEL = 0.1;

interface Take {
  voice: Float32Array;
  /** The second of the music at which it begins. */
  position: number;
}

/** People's wake phrases, each followed by a synthetic "stop", under the speaker's own music. The builds run at once. */
export async function benchEcho(setup: BenchSetup): Promise<void> {
  const phrases = readdirSync(setup.path('wake')).filter((phrase) => syllablesIn(phrase) >= 3);
  const said = phrases.flatMap((phrase) => setup.files(`wake/${phrase}`, TAKES_OF_EACH_PHRASE)).map(soundOf);
  const stops = await recite('en', Array(20).fill('stop.'));
  const songs = setup.files('music').map(soundOf);
  const music = concatenated(said.map((_, index) => stretchOf(songs, index)));
  const takes = said.map((phrase, index): Take => {
    const parts = [phrase, stops[index % stops.length] ?? silence(0)].map((part) => atLevel(trimmed(part)));
    return { voice: concatenated(parts.toSpliced(1, 0, silence(0.15))), position: index * STRETCH_SECONDS };
  });
  const rows = await Promise.all(setup.builds.map((build) => tryTakes(build, phrases, music, takes)));
  printTable(`A wake phrase and "stop", with the speaker's music ${MUSIC_DECIBELS} dB louder at the microphone`, rows);
}

function stretchOf(songs: Float32Array[], index: number): Float32Array {
  const [song = silence(0), length] = [songs[index % songs.length], STRETCH_SECONDS * RATE];
  const from = ((1 + Math.floor(index / songs.length)) * length) % (song.length - 2 * length);
  const stretch = song.subarray(from, from + length);
  const gain = MUSIC_LEVEL / levelOf(stretch);
  return stretch.map((sample) => sample * gain);
}

function atLevel(speech: Float32Array): Float32Array {
  const gain = (MUSIC_LEVEL * 10 ** (-MUSIC_DECIBELS / 20)) / speechLevelOf(speech);
  return speech.map((sample) => sample * gain);
}

async function tryTakes(
  build: Build,
  phrases: string[],
  music: Float32Array,
  takes: Take[],
): Promise<Record<string, string>> {
  const [rig, platform] = [new Rig(benchDir()), await voicePlatform(build, [], music)];
  await rig.start();
  const room = new LiveRoom(rig);
  let [woke, stopped] = [0, 0];
  for (const [index, phrase] of phrases.entries()) {
    const device = await liveDevice(build, platform, rig.asCard, { 'wake-phrase': phrase, speaker: 'card' });
    const call = (tool: string, args: object): Promise<unknown> =>
      sendCommand(device.stateDir, { command: 'call', tool, args: { ...args } });
    await call('set_volume', { level: 100 });
    for (const { voice, position } of takes.slice(index * TAKES_OF_EACH_PHRASE, (index + 1) * TAKES_OF_EACH_PHRASE)) {
      await call('play_music', { query: 'Yesterday' });
      await call('seek_playback', { position });
      await sleep(LEAD_SECONDS * 1000);
      device.events.length = 0;
      await room.say(voice);
      const hasStopped = (): boolean => device.events.some((event) => event.event === 'play.ended');
      for (let waited = 0; waited < 4000 && !hasStopped(); waited += 100) await sleep(100);
      woke += Number(device.events.some(({ event }) => event === 'wake'));
      stopped += Number(hasStopped());
      if (!hasStopped())
        console.error(build.name, JSON.stringify(device.events.filter(({ event }) => /wake|heard/.test(event))));
      await sendCommand(device.stateDir, { command: 'stop' });
    }
    await device.stop();
  }
  await Promise.all([platform.stop(), rig.close()]);
  return {
    build: build.name,
    'woke (goal 85%)': share(woke, takes.length),
    'stopped the music': share(stopped, takes.length),
  };
}
