import { Pause, Play, SkipBack, SkipForward, Square, Volume2 } from 'lucide';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { FuncName } from '../../../../../src/linx/funcs.ts';
import type { DeviceState } from '../../../../../src/linx/protocol.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toastError } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { Icon } from '../../ui/icon.tsx';

const SETTLE_MS = 2000;

interface ControlsProps {
  state: Pick<DeviceState, 'playing' | 'queued' | 'volume' | 'in_group'>;
  /** Shown while nothing plays, in place of the link to the music page. */
  idleHint?: string;
  run(func: FuncName, args?: object): Promise<void>;
}

export function PlayerControls({ state: { playing, queued, volume, in_group }, idleHint, run }: ControlsProps): VNode {
  // The speaker's reports of its volume lag, so the slider shows the user's value until SETTLE_MS after its release.
  const [dragged, setDragged] = useState<number | undefined>(undefined);
  const release = useRef(0);
  const drag = (level: number): void => {
    clearTimeout(release.current);
    setDragged(level);
  };
  const setVolume = (level: number): void => {
    release.current = window.setTimeout(() => setDragged(undefined), SETTLE_MS);
    run('linx_volume', { level }).catch(toastError);
  };
  const isPaused = playing?.state === 'paused';
  const status = isPaused
    ? strings().speakers.paused
    : playing?.state === 'loading'
      ? strings().common.loading
      : strings().speakers.playing;
  return (
    <div class={playing ? 'player active' : 'player'}>
      <div class="words">
        <strong class="clip">
          {playing ? [playing.song, playing.title].filter(Boolean).join(' · ') || playing.url : strings().speakers.idle}
        </strong>
        <small>
          {playing ? status : (idleHint ?? <a href={href('music')}>{strings().speakers.chooseMusic}</a>)}
          {in_group && strings().speakers.inGroup}
          {playing && queued > 0 && strings().speakers.queued(queued)}
        </small>
      </div>
      <div class="row">
        <Button
          look="quiet"
          icon={SkipBack}
          label={strings().speakers.previous}
          disabled={!playing}
          onPress={() => run('linx_previous')}
        />
        <Button
          look="primary"
          icon={playing && !isPaused ? Pause : Play}
          label={playing && !isPaused ? strings().speakers.pause : strings().speakers.resume}
          disabled={!playing}
          onPress={() => run(isPaused ? 'linx_resume' : 'linx_pause')}
        />
        <Button
          look="quiet"
          icon={SkipForward}
          label={strings().speakers.next}
          disabled={!playing}
          onPress={() => run('linx_next')}
        />
        <Button look="quiet" icon={Square} label={strings().speakers.stop} onPress={() => run('linx_stop')} />
        <div class="volume">
          <Icon of={Volume2} />
          <input
            type="range"
            aria-label={strings().speakers.volume}
            min={0}
            max={100}
            value={dragged ?? volume}
            onInput={(event) => drag(event.currentTarget.valueAsNumber)}
            onChange={(event) => setVolume(event.currentTarget.valueAsNumber)}
          />
          <small aria-hidden="true">{dragged ?? volume}</small>
        </div>
      </div>
    </div>
  );
}
