import { randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Temporal } from 'temporal-polyfill';
import { usableSystemZone } from '../../../src/alarms/times.ts';
import { LANGUAGES } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { invalidId } from '../../base/errors.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Remote } from '../../cluster/cluster.ts';
import { baseUrlOf } from '../../http/app.ts';
import { isExposed } from '../../http/plain-http.ts';
import { type Activations, type BoardIdentity, normalMac } from '../../registry/devices/activations.ts';
import type { BoardLink } from '../../registry/devices/board-records.ts';
import type { Boards } from './boards.ts';
import { SOCKET_PATHS } from './socket-route.ts';

/** Xiaozhi's own, and the hosted Linx's. */
const OTA_PATHS = ['/xiaozhi/ota/', '/v1/ota/'];
/** A board describes itself in a few kilobytes. That is not read, and never logged: one client puts a key in it. */
const BODY_BYTES = 64 << 10;

/** What a board asks at each start, and while it waits for its code to be typed. It is never offered firmware. */
export function addActivationRoutes(
  app: FastifyInstance,
  activations: Remote<Activations>,
  boards: Boards,
  settings: PlatformSettings,
): void {
  for (const [at, url] of OTA_PATHS.entries()) {
    app.route({
      method: ['GET', 'POST'],
      url,
      bodyLimit: BODY_BYTES,
      async handler(request, reply): Promise<object> {
        const [identity, link] = [identityOf(request), linkOf(request, settings)];
        const paired = await activations.find(identity);
        const zone = paired && (await boards.noteStart(paired.deviceRef, link));
        const { token, code } = paired ? { ...paired, code: undefined } : await activations.offer(identity, link);
        const now = Temporal.Now.zonedDateTimeISO(zone ?? usableSystemZone());
        const message = `${SERVICE_TEXT[link.language].boards.activation}\n${code}`;
        reply.header('Cache-Control', 'no-store');
        return {
          server_time: { timestamp: now.epochMilliseconds, timezone_offset: now.offsetNanoseconds / 60e9 },
          websocket: { url: `${link.baseUrl.replace(/^http/, 'ws')}${SOCKET_PATHS[at]}`, token, version: 1 },
          // A board polls only if it has a challenge. Its answer to that is signed with a key that its maker holds.
          ...(code && { activation: { code, message, challenge: randomUUID() } }),
        };
      },
    });
    app.post(`${url}activate`, { bodyLimit: BODY_BYTES }, async (request, reply) => {
      const isPaired = (await activations.find(identityOf(request))) !== undefined;
      return reply.status(isPaired ? 200 : 202).send({ message: isPaired ? 'paired' : 'waiting for its code' });
    });
  }
}

function identityOf({ headers, ip }: FastifyRequest): BoardIdentity {
  const [mac, clientId] = [String(headers['device-id'] ?? ''), String(headers['client-id'] ?? '')];
  if (!/^[0-9a-f]{2}([:-][0-9a-f]{2}){5}$/i.test(mac))
    throw invalidId('this address is for a board, whose Device-Id header is its MAC, such as 02:00:00:ab:cd:ef');
  if (!/^[!-~]{1,128}$/.test(clientId)) throw invalidId('Client-Id must be the UUID that the board has drawn');
  return { mac: normalMac(mac), clientId: clientId.toLowerCase(), address: ip };
}

function linkOf(request: FastifyRequest, settings: PlatformSettings): BoardLink {
  const [baseUrl, accepted] = [baseUrlOf(request, settings), request.headers['accept-language']?.toLowerCase()];
  return {
    language: LANGUAGES.find((language) => accepted?.startsWith(language)) ?? 'en',
    baseUrl,
    isEncrypted: baseUrl.startsWith('https:') && !isExposed(request, settings),
  };
}
