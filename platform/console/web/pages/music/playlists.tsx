import { ListMusic, Pencil, Shuffle, X } from 'lucide';
import type { VNode } from 'preact';
import type { WholePlaylist } from '../../../../entries/rest/playlists.ts';
import type { Playlist } from '../../../../services/music/playlists.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { trackCount } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { go, href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton, DialogButton } from '../../ui/dialog.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { RenameForm } from '../../ui/rename-form.tsx';
import type { Player } from './player.ts';
import { PlayButton, playlistName } from './tracks.tsx';

export function Playlists({ id, play }: { id: string | undefined; play: Player }): VNode {
  return id ? <PlaylistDetail key={id} id={id} play={play} /> : <PlaylistList play={play} />;
}

function HowToAdd({ title }: { title: string }): VNode {
  return (
    <Empty icon={ListMusic} title={title}>
      <a href={href('music', 'tracks')}>{strings().music.addTrackHint}</a>
    </Empty>
  );
}

function PlaylistList({ play }: { play: Player }): VNode {
  const found = useApi<{ playlists: Playlist[] }>('/music/playlists');
  return (
    <Loaded from={found}>
      {({ playlists }) =>
        playlists.length === 0 ? (
          <HowToAdd title={strings().music.noPlaylists} />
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

function PlaylistDetail({ id, play }: { id: string; play: Player }): VNode {
  const path = `/music/playlists/${id}`;
  const found = useApi<WholePlaylist>(path);
  const isOwn = !found.data?.in_folder;
  const actions = (name: string): VNode => (
    <>
      <PlayButton name={name} what={{ playlist_id: id }} play={play} />
      <Button
        icon={Shuffle}
        label={strings().music.shuffle}
        disabled={!play}
        onPress={() => play?.({ playlist_id: id, shuffle: true })}
      />
      {isOwn && (
        <>
          <DialogButton
            look="quiet"
            icon={Pencil}
            label={strings().music.rename}
            title={strings().music.rename}
            content={(close) => <RenameForm {...{ path, name }} onDone={close} />}
          />
          <DeleteButton
            name={name}
            warning={strings().music.deletePlaylistWarning}
            onConfirm={() => request('DELETE', path).then(() => go('music', 'playlists'))}
          />
        </>
      )}
    </>
  );
  return (
    <Loaded from={found}>
      {(playlist) => (
        <Section
          title={playlistName(playlist)}
          about={[trackCount(playlist.tracks), !isOwn && strings().music.inFolder].filter(Boolean).join(' · ')}
          actions={actions(playlistName(playlist))}
        >
          {playlist.entries.length === 0 && <HowToAdd title={strings().music.emptyPlaylist} />}
          <ul class="list">
            {playlist.entries.map((entry) => (
              <Item key={entry.id} title={entry.title} about={entry.artist}>
                {entry.missing && <Badge tone="warn">{strings().music.fileMissing}</Badge>}
                {isOwn && (
                  <Button
                    look="quiet"
                    icon={X}
                    label={strings().music.removeTrack(entry.title)}
                    onPress={() => change('PUT', path, { remove_ids: [entry.id] })}
                  />
                )}
              </Item>
            ))}
          </ul>
        </Section>
      )}
    </Loaded>
  );
}
