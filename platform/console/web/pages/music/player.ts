import type { PlayRequest } from '../../../../entries/rest/play-request.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import type { Gathering } from '../../../../services/groups/sessions.ts';
import { ApiError, request } from '../../api.ts';
import { change } from '../../data.ts';
import { errorFrom } from '../../error-hints.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { pathOf } from '../speakers/funcs.ts';

/** A speaker gives a track 20 s to begin. */
const [LOOK_EVERY_MS, MAX_LOOKS] = [400, 60];

/** Plays on the chosen speaker or group. It is undefined while that is offline. */
export type Player = ((what: PlayRequest) => Promise<void>) | undefined;

export interface Target {
  id: string;
  name: string;
  path: string;
  /** Its speaker, or one of its group, if any is online. */
  witness: Device | undefined;
}

let newest = 0;

/** It says "playing" only once the speaker does, and otherwise throws the speaker's cause. */
export function playerOn({ name, path, witness }: Target): Player {
  if (!witness) return undefined;
  return async (what) => {
    const own = ++newest;
    const { declined: [left] = [] } = await change<Partial<Gathering>>('POST', `${path}/play`, what);
    if (left) throw new ApiError('engine_missing', `${left.name}: ${left.reason}`);
    for (let looks = 0; looks < MAX_LOOKS; looks++) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
      const { state } = await request<Device>('GET', pathOf(witness));
      if (own !== newest) return;
      if (!state) throw new ApiError('device_offline');
      if (state.failed) throw playFailure(state.failed);
      if (state.playing?.state === 'playing') return toast(strings().music.playingOn(name));
      if (!state.playing && looks > 2) return;
    }
  };
}

export function playFailure({ title, cause }: { title: string; cause: string }): ApiError {
  const { reason } = errorFrom(cause, '');
  return new ApiError('cannot_play', cause, { names: [title, reason] });
}
