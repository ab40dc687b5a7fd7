import { z } from 'zod';
import { DEVICE_ID, DEVICE_ID_RULE } from '../../../src/linx/protocol.ts';
import { tracksIn } from '../../../src/playback/plan.ts';
import { ApiError } from '../../base/errors.ts';
import { displayName } from '../../base/fields.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import type { DeviceLink, Devices } from '../../registry/devices/devices.ts';
import { MAX_MEMBERS, type SpeakerGroups, speakerGroup } from '../../registry/devices/groups.ts';
import type { GroupSessions } from '../../services/groups/sessions.ts';
import type { Music } from '../../services/music/service.ts';
import { playBody, resultOf } from './play-request.ts';
import { nothing, type Route, route } from './route.ts';

const fields = z.object({
  name: displayName.describe('What you will call it aloud'),
  device_ids: z.array(z.string().regex(DEVICE_ID, DEVICE_ID_RULE)).min(1).max(MAX_MEMBERS),
});

export interface GroupRouteParts {
  groups: SpeakerGroups;
  groupSessions: GroupSessions;
  devices: Devices;
  music: Music;
  calls: Limit;
}

export function groupRoutes({ groups, groupSessions, devices, music, calls }: GroupRouteParts): Route[] {
  const membersOf = async (accountId: string, id: string): Promise<DeviceLink[]> => {
    const { device_ids } = await groups.get(accountId, id);
    return (await devices.links(accountId)).filter(({ deviceId }) => device_ids.includes(deviceId));
  };
  return [
    route({
      method: 'GET',
      path: '/v1/groups',
      summary: 'List your groups of speakers',
      data: z.object({
        groups: z.array(speakerGroup),
        missing: z.array(z.string()).describe("The Debian packages that the platform's machine needs for groups"),
      }),
      handle: async ({ account }) => ({ groups: await groups.list(account.id), missing: groupSessions.missing }),
    }),
    route({
      method: 'POST',
      path: '/v1/groups',
      summary: 'Create a group',
      body: fields,
      data: speakerGroup,
      handle: ({ account, body }) => groups.create(account.id, body),
    }),
    route({
      method: 'GET',
      path: '/v1/groups/:group_id',
      summary: 'Get a group',
      data: speakerGroup,
      handle: ({ account, params }) => groups.get(account.id, params.group_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/groups/:group_id',
      summary: 'Change a group, for the next time that it plays',
      body: fields.partial(),
      data: speakerGroup,
      handle: ({ account, params, body }) => groups.update(account.id, params.group_id, body),
    }),
    route({
      method: 'DELETE',
      path: '/v1/groups/:group_id',
      summary: 'Delete a group',
      data: nothing,
      handle: ({ account, params }) => groups.delete(account.id, params.group_id).then(() => ({})),
    }),
    route({
      method: 'POST',
      path: '/v1/groups/:group_id/play',
      summary: 'Play tracks, a playlist or a radio station on a group, in step',
      body: playBody,
      data: z.object({
        playing: z.array(z.string()).describe("The speakers' names"),
        offline: z.array(z.string()),
        declined: z.array(z.object({ name: z.string(), reason: z.string() })),
      }),
      async handle({ account, params, body, baseUrl }) {
        await calls.take(account.id);
        const members = await membersOf(account.id, params.group_id);
        const tracks = tracksIn(await (await resultOf(music, account.id, body))(baseUrl));
        if (!members.some(({ speaker }) => speaker))
          throw new ApiError(409, 'device offline', 'none of its speakers has a link');
        const gathering = await groupSessions.play(account.id, members, tracks);
        const [first] = gathering.declined;
        if (first && gathering.playing.length === 0)
          throw new ApiError(409, 'engine missing', `${first.name}: ${first.reason}`);
        return gathering;
      },
    }),
    route({
      method: 'POST',
      path: '/v1/groups/:group_id/stop',
      summary: "Take a group's speakers out of what they play together",
      data: nothing,
      async handle({ account, params }) {
        await groupSessions.drop((await membersOf(account.id, params.group_id)).map(({ ref }) => ref));
        return {};
      },
    }),
  ];
}
