import { createServiceLogger } from '../../src/base/log.ts';
import { runService } from '../../src/base/systemd.ts';
import { untilSignal } from '../../src/cli/command.ts';
import type { Resolved } from '../../src/cli/resolve.ts';
import { isLoopback, type platformSettings } from '../base/settings.ts';
import { warnIfMoved } from '../db/moved.ts';
import { Platform } from '../platform.ts';
import { LINK_MINUTES } from '../registry/accounts/sign-in.ts';

const DRAIN_MS = 3500;

/** `linx-platform serve` */
export async function serve({ settings, unused }: Resolved<typeof platformSettings>): Promise<void> {
  const log = createServiceLogger(settings.logLevel);
  for (const warning of unused) log.warn(warning);
  warnIfMoved(settings, (text) => log.warn(text));

  const stopped = untilSignal();
  const platform = await Platform.start(settings, log);
  log.info({ url: platform.url }, `Serving on ${platform.url}`);
  const { https } = platform;
  if (https) {
    const warning = https.isOwn
      ? ' A browser warns of it, as the platform made it itself. Go on if the browser shows this fingerprint.'
      : '';
    log.info(`HTTPS is at ${https.url}, and its certificate's SHA-256 fingerprint is ${https.fingerprint}.${warning}`);
  }
  if (isLoopback(settings)) {
    log.info('Only this machine can connect. To admit others, start with --host 0.0.0.0.');
  }
  const link = await platform.setupLink();
  if (link) log.warn(`There is no admin yet. To create one, open this within ${LINK_MINUTES} minutes: ${link}`);
  const lost = platform.lost.then(() => {
    process.exitCode = 1;
  });
  await runService(
    { checkHealth: () => platform.checkHealth(), close: () => platform.close(DRAIN_MS) },
    Promise.race([stopped.then(() => platform.giveNotice()), lost]),
    log,
  );
}
