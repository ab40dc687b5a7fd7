import { z } from 'zod';
import { diagnosis } from '../../../src/linx/doctor.ts';
import { funcsResult, MAX_FUNCS, textResult } from '../../../src/linx/funcs.ts';
import { DEVICE_ID, DEVICE_ID_RULE, MAX_TURN_TEXT, report } from '../../../src/linx/protocol.ts';
import { displayName } from '../../base/fields.ts';
import { type Devices, device } from '../../registry/devices/devices.ts';
import type { GroupSessions } from '../../services/groups/sessions.ts';
import { nothing, type Route, route } from './route.ts';

export const deviceId = z.string().trim().regex(DEVICE_ID, DEVICE_ID_RULE);
export const agentId = z.string().min(1).max(64);
const pairedDevice = device.extend({ token: z.string() });

export function deviceRoutes(devices: Devices, groups: GroupSessions): Route[] {
  return [
    route({
      method: 'POST',
      path: '/v1/devices',
      summary: 'Pair a device, and get its token',
      body: z.object({
        device_id: deviceId,
        agent_id: agentId,
        name: displayName.optional(),
      }),
      data: pairedDevice,
      handle: ({ account, body }) => devices.create(account.id, { ...body, name: body.name ?? body.device_id }),
    }),
    route({
      method: 'GET',
      path: '/v1/devices',
      summary: 'List devices, with their live state',
      data: z.object({ devices: z.array(device) }),
      handle: async ({ account }) => ({ devices: await devices.list(account.id) }),
    }),
    route({
      method: 'GET',
      path: '/v1/devices/:device_id',
      summary: 'Get a device, with its live state',
      data: device,
      handle: ({ account, params }) => devices.get(account.id, params.device_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/devices/:device_id',
      summary: "Change a device's name or agent",
      body: z.object({ name: displayName, agent_id: agentId }).partial(),
      data: device,
      handle: ({ account, params, body }) => devices.update(account.id, params.device_id, body),
    }),
    route({
      method: 'DELETE',
      path: '/v1/devices/:device_id',
      summary: 'Unpair a device, and end its link',
      data: nothing,
      handle: ({ account, params }) => devices.delete(account.id, params.device_id).then(() => ({})),
    }),
    route({
      method: 'POST',
      path: '/v1/devices/:device_id/token',
      summary: "Replace a device's token",
      data: pairedDevice,
      handle: ({ account, params }) => devices.replaceToken(account.id, params.device_id),
    }),
    route({
      method: 'POST',
      path: '/v1/devices/:device_id/funcs',
      summary: 'Run funcs on a device',
      // The device judges each func, as it may be newer than this platform.
      body: z.object({ funcs: z.array(z.looseObject({ name: z.string() })).max(MAX_FUNCS) }),
      data: report,
      handle: ({ account, params, body }) => devices.push(account.id, params.device_id, funcsResult(body.funcs)),
    }),
    route({
      method: 'POST',
      path: '/v1/devices/:device_id/say',
      summary: 'Have a device say a text',
      body: z.object({ text: z.string().trim().min(1).max(MAX_TURN_TEXT) }),
      data: report,
      handle: ({ account, params, body }) => devices.push(account.id, params.device_id, textResult(body.text)),
    }),
    route({
      method: 'GET',
      path: '/v1/devices/:device_id/queue',
      summary: 'List the titles that a device will play, from the present one on',
      data: z.object({ titles: z.array(z.string()) }),
      async handle({ account, params }) {
        const tracks = await devices.queue(account.id, params.device_id, async (ref) => (await groups.of(ref))?.tracks);
        return { titles: tracks.map(({ title }) => title) };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/devices/:device_id/doctor',
      summary: 'Have a device check its sound, models, clock and link. It plays a tone',
      data: diagnosis,
      handle: ({ account, params }) => devices.diagnose(account.id, params.device_id),
    }),
  ];
}
