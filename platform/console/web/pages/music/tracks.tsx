import { ListPlus, Play } from 'lucide';
import type { VNode } from 'preact';
import type { PlayRequest } from '../../../../entries/rest/music.ts';
import type { Playlist } from '../../../../services/music/playlists.ts';
import type { TrackSummary } from '../../../../services/music/track.ts';
import { change, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { Opener } from '../../ui/dialog.tsx';
import { Form, Input } from '../../ui/form.tsx';
import { Item } from '../../ui/page.tsx';
import type { Player } from './page.tsx';

export function playlistName({ name }: Pick<Playlist, 'name'>): string {
  return name || t('Favourites', '我的收藏');
}

export function PlayButton({ name, what, play }: { name: string; what: PlayRequest; play: Player }): VNode {
  return <Button icon={Play} label={t(`Play ${name}`, `播放 ${name}`)} disabled={!play} onPress={() => play?.(what)} />;
}

/** Playing one goes on with those under it. */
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
          <Opener
            look="quiet"
            icon={ListPlus}
            label={t(`Add ${title} to a playlist`, `把 ${title} 加入歌单`)}
            title={t('Add to a playlist', '加入歌单')}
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
    await change('POST', '/music/playlists', { name, track_ids: [trackId] });
    toast(t(`Added to ${name}`, `已加入 ${name}`));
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
      <Form inline verb={t('Create', '创建')} onSubmit={(values) => add(values.text('name'))}>
        <Input label={t('Or a new playlist', '或新建歌单')} name="name" maxLength={MAX_NAME} required />
      </Form>
    </div>
  );
}
