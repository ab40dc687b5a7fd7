import { ListMusic, Pause, Play, Repeat, Repeat1, Shuffle, SkipBack, SkipForward, Square, Volume2 } from 'lucide';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { DeviceState } from '../../../../../src/linx/protocol.ts';
import { query } from '../../api.ts';
import { OFTEN_MS, useAnswer } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toastError } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Icon } from '../../ui/icon.tsx';
import { ErrorNotice, Loaded } from '../../ui/notices.tsx';
import { Item } from '../../ui/page.tsx';
import { playFailure } from '../music/player.ts';
import type { RunFunc } from './funcs.ts';

const SETTLE_MS = 2000;
const SHOWN_TRACKS = 100;

interface ControlsProps {
  state: Pick<DeviceState, 'playing' | 'queued' | 'volume' | 'in_group' | 'repeat' | 'failed'>;
  /** Shown while nothing plays, in place of the link to the music page. */
  idleHint?: string;
  /** The speaker that the music page will play on. */
  speakerId?: string;
  run: RunFunc;
  /** Fetches the queue, from the present track on. */
  titles(): Promise<string[]>;
}

export function PlayerControls({ state, idleHint, speakerId, run, titles }: ControlsProps): VNode {
  const { playing, queued, volume, in_group, failed } = state;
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
          {playing
            ? status
            : (idleHint ?? (
                <a href={`${href('music')}${query({ speaker: speakerId })}`}>{strings().speakers.chooseMusic}</a>
              ))}
          {in_group && strings().speakers.inGroup}
          {playing && queued > 0 && strings().speakers.queued(queued)}
        </small>
      </div>
      <div class="row">
        <Button
          look="quiet"
          repeats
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
          repeats
          icon={SkipForward}
          label={strings().speakers.next}
          disabled={!playing}
          onPress={() => run('linx_next')}
        />
        <Button look="quiet" icon={Square} label={strings().speakers.stop} onPress={() => run('linx_stop')} />
        <DialogButton
          look="quiet"
          icon={ListMusic}
          label={strings().speakers.queue}
          disabled={!playing}
          title={strings().speakers.queue}
          content={() => <QueueView {...{ state, run, titles }} />}
        />
      </div>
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
      {failed && <ErrorNotice error={playFailure(failed)} />}
    </div>
  );
}

function QueueView({ state: { repeat = 'off', playing, queued }, run, titles }: ControlsProps): VNode {
  const say = strings().speakers;
  const found = useAnswer('queue', titles, { everyMs: OFTEN_MS, isFleeting: true });
  const act: RunFunc = (name, args) => run(name, args).then(found.reload);
  return (
    <div class="stack">
      <div class="row chips">
        <Button icon={Shuffle} disabled={queued < 2} onPress={() => act('linx_shuffle')}>
          {strings().music.shuffle}
        </Button>
        {(['all', 'one'] as const).map((mode) => (
          <Button
            key={mode}
            icon={mode === 'all' ? Repeat : Repeat1}
            pressed={repeat === mode}
            disabled={!playing}
            onPress={() => act('linx_repeat', { mode: repeat === mode ? 'off' : mode })}
          >
            {say.repeatModes[mode]}
          </Button>
        ))}
      </div>
      <Loaded from={found}>
        {(all) => (
          <ol class="list">
            {all.slice(0, SHOWN_TRACKS).map((title, at) => (
              <Item key={at} title={title} about={at === 0 && say.playing} />
            ))}
            {all.length > SHOWN_TRACKS && <Item title={say.moreTracks(all.length - SHOWN_TRACKS)} />}
          </ol>
        )}
      </Loaded>
    </div>
  );
}
