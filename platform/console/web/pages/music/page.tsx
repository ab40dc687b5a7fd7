import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PlayRequest } from '../../../../entries/rest/music.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { change, SELDOM_MS, useApi } from '../../api.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Select } from '../../ui/form.tsx';
import { Page, type PageProps, Tabs } from '../../ui/page.tsx';
import { pathOf } from '../speakers/funcs.ts';
import { Albums, Library } from './library.tsx';
import { Playlists } from './playlists.tsx';
import { Radios } from './radios.tsx';

/** Plays on the chosen speaker. There is none while all are offline. */
export type Player = ((what: PlayRequest) => Promise<void>) | undefined;

export function MusicPage({ path: [tab, id] }: PageProps): VNode {
  const devices = useApi<{ devices: Device[] }>('/devices', { everyMs: SELDOM_MS }).data?.devices;
  const online = devices?.filter((device) => device.online) ?? [];
  const [chosen, setChosen] = useState(localStorage.getItem('linx-speaker'));
  const speaker = online.find(({ device_id }) => device_id === chosen) ?? online[0];
  const choose = (id: string): void => {
    localStorage.setItem('linx-speaker', id);
    setChosen(id);
  };
  const play: Player =
    speaker &&
    (async (what) => {
      await change('POST', `${pathOf(speaker)}/play`, what);
      toast(t(`Playing on ${speaker.name}`, `正在 ${speaker.name} 上播放`));
    });
  const picker = speaker ? (
    <div class="picker">
      <Select
        label={t('Play on', '播放到')}
        name="speaker"
        initial={speaker.device_id}
        options={online.map(({ device_id, name }) => [device_id, name])}
        onPick={choose}
      />
    </div>
  ) : (
    devices && (
      <a href={href('speakers')}>{t('To play, pair a speaker or switch one on', '要播放，请先配对或打开音箱')}</a>
    )
  );
  return (
    <Page title={t('Music', '音乐')} actions={picker}>
      <Tabs
        base={['music']}
        current={tab}
        tabs={[
          ['tracks', t('Tracks', '歌曲'), <Library key="tracks" play={play} />],
          ['albums', t('Albums', '专辑'), <Albums key="albums" play={play} />],
          ['playlists', t('Playlists', '歌单'), <Playlists key="playlists" id={id} play={play} />],
          ['radio', t('Radio', '电台'), <Radios key="radio" play={play} />],
        ]}
      />
    </Page>
  );
}
