import { Disc3, ListMusic } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AlbumView, TrackView } from '../../../../services/music/browse.ts';
import { BASE, query } from '../../api.ts';
import { useApi } from '../../data.ts';
import { trackCount } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { DialogButton } from '../../ui/dialog.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Pager } from '../../ui/page.tsx';
import type { Player } from './player.ts';
import { PlayButton, TrackRows } from './tracks.tsx';

const [ALBUMS_A_PAGE, TRACKS_A_PAGE] = [50, 200];

export function Albums({ play }: { play: Player }): VNode {
  const [page, setPage] = useState(1);
  const found = useApi<{ albums: AlbumView[]; total: number }>(`/music/albums?page=${page}`);
  return (
    <Loaded from={found}>
      {({ albums, total }) => (
        <>
          {total === 0 ? (
            <Empty icon={Disc3} title={strings().music.noAlbums}>
              <p>{strings().music.noAlbumsHint}</p>
            </Empty>
          ) : (
            <ul class="list card">
              {albums.map((album) => (
                <Item
                  key={album.id}
                  lead={<Cover url={album.cover_url} />}
                  title={album.name}
                  about={[album.artist, album.year, trackCount(album.tracks)].filter(Boolean).join(' · ')}
                >
                  <DialogButton
                    look="quiet"
                    title={album.name}
                    content={() => <AlbumTracks album={album} play={play} />}
                    icon={ListMusic}
                    label={`${album.name}: ${trackCount(album.tracks)}`}
                  />
                  <PlayButton name={album.name} what={{ filter: { album_id: album.id } }} play={play} />
                </Item>
              ))}
            </ul>
          )}
          <Pager page={page} pages={Math.ceil(total / ALBUMS_A_PAGE)} onPage={setPage} />
        </>
      )}
    </Loaded>
  );
}

/** The picture comes from where this page did, which may not be the platform's public URL. */
function Cover({ url }: { url: string }): VNode {
  const [isMissing, setMissing] = useState(false);
  const src = `${BASE}${url.slice(url.lastIndexOf('/media/'))}`;
  return (
    <span class="cover">
      {isMissing ? <Icon of={Disc3} /> : <img src={src} alt="" loading="lazy" onError={() => setMissing(true)} />}
    </span>
  );
}

function AlbumTracks({ album, play }: { album: AlbumView; play: Player }): VNode {
  const [page, setPage] = useState(1);
  const path = `/music/tracks${query({ album_id: album.id, page, page_size: TRACKS_A_PAGE })}`;
  const found = useApi<{ tracks: TrackView[] }>(path);
  const numbered = (track: TrackView): TrackView => {
    const number = [album.discs > 1 && track.disc, track.number].filter(Boolean).join('-');
    return { ...track, title: number ? `${number}. ${track.title}` : track.title, album: '' };
  };
  return (
    <>
      <Loaded from={found}>{({ tracks }) => <TrackRows tracks={tracks.map(numbered)} play={play} />}</Loaded>
      <Pager page={page} pages={Math.ceil(album.tracks / TRACKS_A_PAGE)} onPage={setPage} />
    </>
  );
}
