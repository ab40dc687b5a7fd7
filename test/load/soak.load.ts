import { expect, onTestFinished, test } from 'vitest';
import { ROOT, startProgram } from '../support/binaries.ts';
import { needs } from '../support/system.ts';

test.for([['platform killed'], ['rolling restart', '--nodes', '--only', 'node|NATS|database|rolling|link']])(
  'a short soak breaks no promise: %s',
  { timeout: 400_000 },
  async ([fault, ...more], context) => {
    needs(context, 'mpv', 'pulseaudio', 'arecord', 'prlimit');
    // Other tests share the machine, so the wait for a device is only a deadline for a hang.
    const flags = ['--devices', '3', '--faults', '42', '--warm-up', '10', '--back-within', '60'];
    const soak = startProgram(process.execPath, ['scripts/run.js', 'soak', ...flags, ...more], { cwd: ROOT });
    // Unlike SIGKILL, this lets it end its own processes.
    onTestFinished(async () => void (await soak.kill('SIGTERM')));

    const { code, stdout, stderr } = await soak.exited;
    expect(stdout, stderr).toMatch(
      / [1-9]\d+ funcs run, [1-9]\d+ rows written, [1-9]\d+ tokens revoked\.\nBreaches: 0\n$/,
    );
    expect(stdout).toContain(fault);
    expect(code).toBe(0);
  },
);
