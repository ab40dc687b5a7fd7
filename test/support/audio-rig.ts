import { expect, onTestFinished, vi } from 'vitest';
import { Rig } from '../../scripts/bench/rig.ts';
import { RATE, toSamples } from '../../src/audio/wav.ts';
import { needs, tempDir } from './system.ts';

const WINDOW = RATE / 5;

/** Records the rig's loudspeaker, and plays into its microphone. Programs started during the test use the rig. */
export async function startAudioRig(context) {
  needs(context, 'mpv', 'pulseaudio', 'parec', 'ps');
  const rig = new Rig(tempDir());
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await rig.close();
  });
  await rig.start();
  for (const [name, value] of Object.entries(rig.env)) vi.stubEnv(name, value);

  const chunks = [];
  let recent = Buffer.alloc(0);
  rig.listen('spk', (chunk) => {
    chunks.push(chunk);
    recent = Buffer.concat([recent, chunk]);
    recent = recent.subarray(Math.max(0, (recent.length & ~1) - WINDOW * 2));
  });
  await vi.waitUntil(() => recent.length >= WINDOW * 2, { timeout: 20_000, interval: 10 });

  const samples = () => Array.from({ length: WINDOW }, (_, at) => recent.readInt16LE(at * 2));
  /** Leaves out the highest few, which a click in the rig would make. */
  const peak = () =>
    samples()
      .map(Math.abs)
      .sort((a, b) => b - a)[WINDOW / 50];
  /** The last 200 ms: 'silence', or the tone's pitch to the nearest 20 Hz. */
  const sound = () => {
    if (peak() < 20) return 'silence';
    const rises = samples().filter((sample, at, all) => sample >= 0 && all[at - 1] < 0).length;
    return Math.round((rises * RATE) / WINDOW / 20) * 20;
  };
  /** Gives a function that returns all that has sounded since. */
  const record = () => {
    const from = Buffer.concat(chunks).length & ~1;
    return () => toSamples(Buffer.concat(chunks).subarray(from));
  };
  return { rig, sound, peak, record, hears: (wanted) => expect.poll(sound).toBe(wanted) };
}
