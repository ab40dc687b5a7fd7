import { once } from 'node:events';
import { codeOf } from '../../src/base/errors.ts';
import { tryLaunch } from '../../src/base/launch.ts';
import { audioDevice, launchMpv, startFault } from './mpv-process.ts';

const PROBE_MS = 20_000;

export interface SoundProblem {
  kind: 'no-mpv' | 'no-output';
  what: string;
  fix: string;
}

/** Plays a moment of silence, to learn whether this machine can make sound. */
export async function probeSound(speaker: string | undefined): Promise<SoundProblem | undefined> {
  const { child: mpv, failure } = tryLaunch(() =>
    launchMpv('av://lavfi:anullsrc', ['--length=0.05', `--audio-device=${audioDevice(speaker)}`], 'ignore'),
  );
  if (!mpv) return cannotStart(await failure);
  const deadline = setTimeout(() => mpv.kill('SIGKILL'), PROBE_MS);
  try {
    const [code] = await once(mpv, 'exit');
    if (code === 0) return undefined;
    return {
      kind: 'no-output',
      what: 'mpv finds no sound output',
      fix: 'connect one, check it with `aplay -l`, run `sudo usermod -aG audio $USER` and log in again',
    };
  } finally {
    clearTimeout(deadline);
  }
}

function cannotStart(error: unknown): SoundProblem {
  const install = process.platform === 'darwin' ? 'brew install mpv' : 'sudo apt install mpv';
  // A folder on the PATH that cannot be read makes a missing program EACCES.
  const isMissing = ['ENOENT', 'EACCES'].includes(codeOf(error) ?? '');
  const fix = isMissing ? `run \`${install}\`` : 'check the free memory, and the limits on processes and open files';
  return { kind: 'no-mpv', what: startFault(error), fix };
}
