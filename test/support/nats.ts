import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePort } from './free-port.ts';

/** A real server of its own, on loopback. `flags` are nats-server's. */
export async function startNats(flags = []) {
  const port = await freePort();
  let child: ChildProcess;
  const start = () =>
    new Promise((resolve, reject) => {
      const env = { PATH: `${process.env.PATH}:/usr/sbin` };
      child = spawn('nats-server', ['-a', '127.0.0.1', '-p', String(port), ...flags], {
        env,
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      child.stderr.on('data', (text) => String(text).includes('Server is ready') && resolve());
      child.on('error', () => reject(new Error('This needs `sudo apt install nats-server`.')));
      child.on('exit', () => reject(new Error('NATS did not start.')));
    });
  const stop = async () =>
    child.exitCode === null && child.signalCode === null && child.kill('SIGKILL') && (await once(child, 'exit'));
  await start();
  return { url: `nats://127.0.0.1:${port}`, port, start, stop, signal: (name) => child.kill(name) };
}
