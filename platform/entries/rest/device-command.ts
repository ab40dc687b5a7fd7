import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { isLoopbackUrl } from '../../../src/base/text.ts';
import { type Route, route } from './route.ts';

const NAME = 'linx-device';
/** Where a shell finds it. Our own `PATH` does not tell: npm and npx add folders to that. */
const SYSTEM_FOLDERS = ['/usr/bin', '/usr/local/bin', dirname(process.execPath)];

export function deviceCommandRoute(): Route {
  return route({
    method: 'GET',
    path: '/v1/device-command',
    summary: "Tell how linx-device is run on the platform's machine",
    data: z.object({ command: z.string().describe('For a POSIX shell') }),
    // A path is the operator's business, and of use only to somebody on this machine.
    handle: async ({ account, baseUrl, address }) => ({
      command:
        account.admin || (isLoopbackUrl(new URL(baseUrl)) && /^(::ffff:)?127\.|^::1$/.test(address))
          ? deviceCommand()
          : NAME,
    }),
  });
}

function deviceCommand(): string {
  const bundle = join(dirname(createRequire(import.meta.url).resolve('#platform')), `${NAME}.js`);
  const isOurs = (link: string): boolean => existsSync(link) && realpathSync(link) === realpathSync(bundle);
  if (!existsSync(bundle) || SYSTEM_FOLDERS.some((folder) => isOurs(join(folder, NAME)))) return NAME;
  return [process.execPath, bundle]
    .map((word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}
