import { ListPlus, Play } from 'lucide';
import type { VNode } from 'preact';
import type { PlayRequest } from '../../../../entries/rest/play-request.ts';
import type { Playlist } from '../../../../services/music/playlists.ts';
import type { TrackSummary } from '../../../../services/music/track.ts';
import { change, useApi } from '../../data.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Input } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Item } from '../../ui/page.tsx';
import type { Player } from './player.ts';

export function playlistName({ name }: Pick<Playlist, 'name'>): string {
  return name || strings().music.favourites;
}

export function PlayButton({ name, what, play }: { name: string; what: PlayRequest; play: Player }): VNode {
  return <Button icon={Play} label={strings().music.play(name)} disabled={!play} onPress={() => play?.(what)} />;
}

/** Playing a track also queues the tracks below it. */
export function TrackRows({ tracks, play }: { tracks: TrackSummary[]; play: Player }): VNode {
  return (
    <ul class="list">
      {tracks.map(({ id, title, artist, album }, at) => (
        <Item
          key={id}
          lead={<PlayButton name={title} what={{ track_ids: tracks.slice(at).map((track) => track.id) }} play={play} />}
          title={title}
          about={[artist, album].filter(Boolean).join(' · ')}
        >
          <DialogButton
            look="quiet"
            icon={ListPlus}
            label={strings().music.addTrackToPlaylist(title)}
            title={strings().music.addToPlaylist}
            content={(close) => <AddTo trackId={id} onDone={close} />}
          />
        </Item>
      ))}
    </ul>
  );
}

function AddTo({ trackId, onDone }: { trackId: string; onDone(): void }): VNode {
  const playlists = useApi<{ playlists: Playlist[] }>('/music/playlists').data?.playlists ?? [];
  const add = async (name: string): Promise<void> => {
    const playlist = await change<Playlist>('POST', '/music/playlists', { name, track_ids: [trackId] });
    toast(strings().music.addedTo(playlist.name || name));
    onDone();
  };
  return (
    <div class="stack">
      <div class="row chips">
        {[...new Set([{ name: '' }, ...playlists].map(playlistName))].map((name) => (
          <Button key={name} onPress={() => add(name)}>
            {name}
          </Button>
        ))}
      </div>
      <Form inline verb={strings().common.create} onSubmit={(values) => add(values.text('name'))}>
        <Input label={strings().music.newPlaylist} name="name" maxLength={MAX_NAME} required />
      </Form>
    </div>
  );
}
