import { Daemon, isListening } from './daemon.ts';
import { freePort } from './free-port.ts';

/** `flags` are nats-server's. */
export async function startNats(flags: string[] = []): Promise<Daemon & { url: string }> {
  const port = await freePort();
  const args = ['-a', '127.0.0.1', '-p', String(port), ...flags];
  const daemon = new Daemon({ command: 'nats-server', args, from: 'nats-server', isReady: () => isListening(port) });
  return Object.assign(await daemon.start(), { url: `nats://127.0.0.1:${port}` });
}
