import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createLogger } from '../../src/base/log.ts';

const PACKAGES = {
  ip: 'iproute2',
  dumpcap: 'wireshark-common',
  arecord: 'alsa-utils libasound2-plugins',
  parec: 'pulseaudio-utils',
  ps: 'procps',
  prlimit: 'util-linux',
};

/** Skips the test unless these programs are installed. */
export function needs({ skip }, ...programs) {
  const missing = programs.filter(
    (name) => !`${process.env.PATH}:/usr/sbin`.split(delimiter).some((dir) => existsSync(join(dir, name))),
  );
  skip(missing.length > 0, `needs \`sudo apt install ${missing.map((name) => PACKAGES[name] ?? name).join(' ')}\``);
}

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), 'linx-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A logger whose lines the test can read. */
export function recordingLog(level = 'info') {
  const lines = [];
  return Object.assign(
    createLogger(level, (line) => lines.push(line)),
    { lines },
  );
}

/** The living processes of this name, by id, with their parents. A zombie is not living. */
export function processesNamed(name) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='], { encoding: 'utf8' }).trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state, command]) => command === name && !state.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

export function childrenOf(parent, name) {
  return processesNamed(name)
    .filter((found) => found.parent === parent)
    .map(({ pid }) => pid);
}
