import { execFile } from 'node:child_process';
import { messageOf } from './errors.ts';
import type { Logger } from './log.ts';

/** The time that a stop may take. The manual promises an exit within five seconds. */
const STOP_MS = 4700;

/** Node has no datagram sockets in the file system, so systemd's own tool sends the news. Elsewhere it does nothing. */
function notify(news: string, log: Logger): void {
  if (!process.env.NOTIFY_SOCKET) return;
  const complain = (error: unknown): void => log.debug(`systemd-notify failed: ${messageOf(error)}`);
  try {
    execFile('systemd-notify', [news], (error) => error && complain(error));
  } catch (error) {
    // Starting the program can throw at once, as when memory has run out.
    complain(error);
  }
}

/**
 * Runs a service until `stopped`. systemd's watchdog is fed only when `checkHealth` resolves, so a check that throws or
 * hangs gets the service restarted.
 */
export async function runService(
  service: { checkHealth(): Promise<void>; close(): Promise<void> },
  stopped: Promise<void>,
  log: Logger,
): Promise<void> {
  const feed = (): void =>
    void service.checkHealth().then(
      () => notify('WATCHDOG=1', log),
      (error) => log.error(`The watchdog is not fed: ${messageOf(error)}`),
    );
  const watchdogMs = Number(process.env.WATCHDOG_USEC) / 1000;
  const feeding = watchdogMs > 0 ? setInterval(feed, watchdogMs / 3) : undefined;
  notify('READY=1', log);
  await stopped;
  clearInterval(feeding);
  setTimeout(() => {
    log.warn('Something would not close in time, and is cut off.');
    process.exit();
  }, STOP_MS).unref();
  await service.close();
}
