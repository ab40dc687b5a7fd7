import { UserError } from '../../src/base/errors.ts';
import { createServiceLogger } from '../../src/base/log.ts';
import { isHttpUrl } from '../../src/base/text.ts';
import { untilSignal } from '../../src/cli/command.ts';
import type { Resolved } from '../../src/cli/resolve.ts';
import { Pins } from '../link/pins.ts';
import { fixedEndpoint, renewingEndpoint } from '../pipe/endpoint.ts';
import { offerServers } from '../pipe/pipe.ts';
import type { LocalServer } from '../settings/servers-file.ts';
import type { pipeSettings } from './pipe-settings.ts';

/** `linx-device pipe` */
export async function pipe({ settings, unused }: Resolved<typeof pipeSettings>, words: string[]): Promise<void> {
  const { url, apiKey, servers, name } = settings;
  if (!servers === (words.length === 0)) throw new UserError('Give either "-- COMMAND…" or --servers FILE.');
  if (!apiKey && !url.protocol.startsWith('ws')) {
    throw new UserError(
      "--url must be the ws(s) endpoint from /v1/mcpproxy/token. The platform's own URL needs --api-key.",
    );
  }
  const log = createServiceLogger(settings.logLevel);
  for (const warning of unused) log.warn(warning);

  const stopped = untilSignal();
  const pins = new Pins(undefined, log);
  const endpoint = apiKey ? renewingEndpoint(url, apiKey, pins) : fixedEndpoint(url, pins);
  const close = offerServers(servers ?? [serverOf(words, name)], endpoint, log);
  await stopped;
  await close();
}

function serverOf([command = '', ...args]: string[], name: string | undefined): LocalServer {
  if (isHttpUrl(command) && args.length === 0) return { name, url: new URL(command), headers: {}, kind: undefined };
  return { name, command, args };
}
