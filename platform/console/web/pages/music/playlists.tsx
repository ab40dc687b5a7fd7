import { ListMusic, Pencil, Shuffle, X } from 'lucide';
import type { VNode } from 'preact';
import type { WholePlaylist } from '../../../../entries/rest/playlists.ts';
import type { Playlist } from '../../../../services/music/playlists.ts';
import { change, request, useApi } from '../../api.ts';
import { trackCount } from '../../format.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { go, href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { Delete, Opener } from '../../ui/dialog.tsx';
import { Form, Input } from '../../ui/form.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import type { Player } from './page.tsx';
import { PlayButton, playlistName } from './tracks.tsx';

export function Playlists({ id, play }: { id: string | undefined; play: Player }): VNode {
  return id ? <One key={id} id={id} play={play} /> : <All play={play} />;
}

function HowToAdd({ title }: { title: string }): VNode {
  return (
    <Empty icon={ListMusic} title={title}>
      <a href={href('music', 'tracks')}>{t('Add a track from the library', '从曲库里添加歌曲')}</a>
    </Empty>
  );
}

function All({ play }: { play: Player }): VNode {
  const found = useApi<{ playlists: Playlist[] }>('/music/playlists');
  return (
    <Loaded from={found}>
      {({ playlists }) =>
        playlists.length === 0 ? (
          <HowToAdd title={t('No playlists yet', '还没有歌单')} />
        ) : (
          <ul class="list card">
            {playlists.map((playlist) => (
              <Item
                key={playlist.id}
                lead={<PlayButton name={playlistName(playlist)} what={{ playlist_id: playlist.id }} play={play} />}
                title={<a href={href('music', 'playlists', playlist.id)}>{playlistName(playlist)}</a>}
                about={trackCount(playlist.tracks)}
              />
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}

function One({ id, play }: { id: string; play: Player }): VNode {
  const path = `/music/playlists/${id}`;
  const found = useApi<WholePlaylist>(path);
  const actions = (name: string): VNode => (
    <>
      <PlayButton name={name} what={{ playlist_id: id }} play={play} />
      <Button
        icon={Shuffle}
        label={t('Shuffle', '随机播放')}
        disabled={!play}
        onPress={() => play?.({ playlist_id: id, shuffle: true })}
      />
      <Opener
        look="quiet"
        icon={Pencil}
        label={t('Rename', '重命名')}
        title={t('Rename', '重命名')}
        content={(close) => (
          <Form onSubmit={(values) => change('PUT', path, { name: values.text('name') }).then(close)}>
            <Input label={t('Name', '名称')} name="name" defaultValue={name} maxLength={MAX_NAME} required />
          </Form>
        )}
      />
      <Delete
        name={name}
        warning={t('The music itself stays in the library.', '歌曲本身仍保留在曲库里。')}
        onConfirm={() => request('DELETE', path).then(() => go('music', 'playlists'))}
      />
    </>
  );
  return (
    <Loaded from={found}>
      {(playlist) => (
        <Section
          title={playlistName(playlist)}
          about={trackCount(playlist.tracks)}
          actions={actions(playlistName(playlist))}
        >
          {playlist.entries.length === 0 && <HowToAdd title={t('It is empty', '歌单是空的')} />}
          <ul class="list">
            {playlist.entries.map((entry) => (
              <Item key={entry.id} title={entry.title} about={entry.artist}>
                {entry.missing && <Badge tone="warn">{t('File missing', '文件缺失')}</Badge>}
                <Button
                  look="quiet"
                  icon={X}
                  label={t(`Remove ${entry.title}`, `移除 ${entry.title}`)}
                  onPress={() => change('PUT', path, { remove_ids: [entry.id] })}
                />
              </Item>
            ))}
          </ul>
        </Section>
      )}
    </Loaded>
  );
}
