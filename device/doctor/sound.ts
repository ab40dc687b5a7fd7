import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Speaker } from '../../src/speaker/speaker.ts';
import { TEST_TONE } from '../../src/speaker/tones.ts';
import { hasSoundServer, inputOf, listCards, outputOf } from '../audio/cards.ts';
import { probeSound } from '../audio/probe.ts';
import type { DeviceSettings } from '../settings/settings.ts';
import { isRealMic, micOf } from '../settings/voice.ts';
import type { Events } from '../state/events.ts';
import type { Voice } from '../voice/voice.ts';
import { type CheckOutcome, failed, ok, skipped } from './findings.ts';

const [TONE_MS, START_MS, LISTEN_MS] = [10_000, 4000, 1500];
/** Root mean squares. Even a silent room gives a working microphone more than the first. */
const [DEAD, CLIPPING] = [1, 20_000];

const HAT_FIX = 'A HAT such as the ReSpeaker needs its overlay first: see "A microphone HAT" in docs/raspberry-pi.md';

/** The parts of a device that the sound checks use. */
export interface SoundContext {
  settings: DeviceSettings;
  speaker: Pick<Speaker, 'speech' | 'volume'>;
  voice: Pick<Voice, 'capture' | 'isMuted' | 'state'>;
  events: Pick<Events, 'seq' | 'wait'>;
}

export async function checkMpv({ settings }: SoundContext): Promise<CheckOutcome> {
  if (settings.audio === 'mock') return skipped('mock audio');
  const problem = await probeSound(settings.speaker);
  return problem?.kind === 'no-mpv' ? failed(problem.what, problem.fix) : ok('installed');
}

export function checkCards({ settings }: SoundContext): CheckOutcome {
  const [{ audio, speaker }, mic] = [settings, micOf(settings)];
  if (audio === 'mock') return skipped('mock audio');
  const cards = listCards();
  if (cards.length === 0 && !speaker && !hasSoundServer())
    return failed('there is no sound card', `plug in a USB one, or turn the jack on in config.txt. ${HAT_FIX}`);
  const all = cards.map(({ id, name }) => `${id} (${name})`).join(', ') || 'no card';
  if (mic === 'auto' && !hasSoundServer() && !cards.some(({ records }) => records))
    return failed(`no card records: there is ${all}`, `plug a microphone in, or use --mic off. ${HAT_FIX}`);
  return ok(`${all}. Output: ${outputOf(speaker) ?? 'default'}. Input: ${isRealMic(mic) ? inputOf(mic) : mic}`);
}

export async function checkTone({ settings, events, speaker }: SoundContext): Promise<CheckOutcome> {
  if (settings.audio === 'mock') return skipped('mock audio');
  const query = { event: 'clip.ended', where: {}, after: events.seq };
  speaker.speech.add(TEST_TONE);
  const ended = await events.wait(query, AbortSignal.timeout(TONE_MS));
  if (ended?.event !== 'clip.ended' || ended.reason !== 'finished') {
    const cause = ended?.event === 'clip.ended' ? (ended.cause ?? 'it was stopped') : 'it never began';
    return failed(
      `the tone did not play: ${cause}`,
      `choose a card with --speaker (LINX_SPEAKER), and check that ${userInfo().username} is in the audio group`,
    );
  }
  if (speaker.volume === 0) return failed('it played, at volume 0', 'turn the volume up');
  return ok(
    `three notes played at volume ${speaker.volume}. If you heard none, raise the card's own volume with alsamixer`,
  );
}

export async function checkMicrophone({ settings, voice }: SoundContext): Promise<CheckOutcome> {
  const { capture } = voice;
  if (!isRealMic(micOf(settings))) return skipped('no real microphone is used');
  if (voice.isMuted) return failed('it is muted', 'run "linx-device unmute"');
  const wasOff = capture.state === 'off';
  const detector = capture.start();
  for (let waited = 0; capture.state === 'starting' && waited < START_MS; waited += 50) await sleep(50);
  await sleep(LISTEN_MS);
  const [fault, level] = [capture.fault, detector.loudest(LISTEN_MS / 1000)];
  if (wasOff && voice.state !== 'listening') await capture.stop();
  if (fault) return failed(fault, `plug a microphone in, or choose its card with --mic (LINX_MIC). ${HAT_FIX}`);
  const loudness = `its level is ${Math.round(20 * Math.log10(Math.max(level, DEAD) / 32_768))} dB`;
  if (level < DEAD) return failed('it sends only silence', 'check its mute switch, and raise Capture with alsamixer');
  return level > CLIPPING ? failed(`${loudness}, which distorts`, 'lower Capture with alsamixer') : ok(loudness);
}

/** It follows the tone, since what is played is followed only around a sound. */
export function checkEcho({ voice: { capture } }: SoundContext): CheckOutcome {
  const { echo } = capture;
  if (!echo) return skipped('it is not to be cancelled');
  if (echo.isCancelling) return ok("the speaker's own sound is taken out of the microphone's");
  if (!echo.fault) return skipped('the microphone did not listen during the tone');
  return failed(echo.fault, 'run `sudo apt install pulseaudio libspeexdsp1`, or do without: --echo keep (LINX_ECHO)');
}
