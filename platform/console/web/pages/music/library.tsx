import { FileWarning, Music, RefreshCw, Shuffle } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LeftOutFile, LibraryStatus } from '../../../../services/music/library-status.ts';
import type { TrackSummary } from '../../../../services/music/track.ts';
import { ApiError, query } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { trackCount } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Empty, ErrorNotice, Loaded, Original } from '../../ui/notices.tsx';
import { Item, Pager } from '../../ui/page.tsx';
import { SearchBox } from '../../ui/search.tsx';
import type { Player } from './player.ts';
import { TrackRows } from './tracks.tsx';

const PAGE_SIZE = 50;
const SCAN_MS = 3000;
type Tracks = { tracks: TrackSummary[]; total: number };

export function Library({ play }: { play: Player }): VNode {
  const [filter, setFilter] = useState({ q: '', page: 1 });
  const status = useApi<LibraryStatus>('/music', { everyMs: SCAN_MS }).data;
  const found = useApi<Tracks>(`/music/tracks${query(filter)}`, { everyMs: status?.scanning ? SCAN_MS : undefined });
  const rescan = async (): Promise<void> => {
    const { tracks, scanning } = await change<LibraryStatus>('POST', '/music/rescan');
    if (!scanning) toast(strings().music.scanned(trackCount(tracks)));
  };
  return (
    <>
      <div class="row toolbar">
        <SearchBox label={strings().music.search} onSearch={(q) => setFilter({ q, page: 1 })} />
        <Button
          look="primary"
          icon={Shuffle}
          disabled={!play || !found.data?.total}
          onPress={() => play?.({ filter: { q: filter.q }, shuffle: true })}
        >
          {strings().music.shuffle}
        </Button>
        <Button icon={RefreshCw} label={strings().music.rescan} onPress={rescan} />
      </div>
      {status?.problem && <ErrorNotice error={new ApiError('music_folder', status.problem)} />}
      {status?.left_out.files[0] && (
        <div class="row">
          <DialogButton
            look="quiet"
            icon={FileWarning}
            title={strings().music.leftOutTitle}
            content={() => <LeftOut />}
          >
            {strings().music.leftOut(status.left_out.count)}
          </DialogButton>
        </div>
      )}
      {status?.scanning && (
        <small>
          {strings().music.scanning}
          {status.scanning.done} / {status.scanning.total}
        </small>
      )}
      <Loaded from={found}>
        {({ tracks, total }) => (
          <>
            {total === 0 ? (
              <Empty icon={Music} title={filter.q ? strings().common.noMatches : strings().music.empty}>
                <p>{filter.q ? strings().music.noMatchesHint : strings().music.emptyHint}</p>
              </Empty>
            ) : (
              <div class="card">
                <small>{trackCount(total)}</small>
                <TrackRows tracks={tracks} play={play} />
              </div>
            )}
            <Pager
              page={filter.page}
              pages={Math.ceil(total / PAGE_SIZE)}
              onPage={(page) => setFilter({ ...filter, page })}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

function LeftOut(): VNode {
  const [page, setPage] = useState(1);
  const found = useApi<{ files: LeftOutFile[]; total: number }>(`/music/left-out?page=${page}`);
  return (
    <Loaded from={found}>
      {({ files, total }) => (
        <>
          <ul class="list">
            {files.map(({ path, reason }) => (
              <Item key={path} title={path} about={<Original text={reason} />} />
            ))}
          </ul>
          <Pager page={page} pages={Math.ceil(total / PAGE_SIZE)} onPage={setPage} />
        </>
      )}
    </Loaded>
  );
}
