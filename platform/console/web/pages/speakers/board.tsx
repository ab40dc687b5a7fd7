import { LockOpen, Moon } from 'lucide';
import type { VNode } from 'preact';
import type { Device } from '../../../../registry/devices/devices.ts';
import { useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item } from '../../ui/page.tsx';

/** What a board's owner must know of it. For any other speaker it is nothing. */
export function BoardNotes({ device: { board, online } }: { device: Device }): VNode | null {
  const say = strings().boards;
  if (!board || (online && board.encrypted)) return null;
  return (
    <ul class="list facts">
      {!online && <Item lead={<Icon of={Moon} />} title={say.wakeIt} about={say.alarmsHint} />}
      {!board.encrypted && <Item lead={<Icon of={LockOpen} />} title={say.unencrypted} about={say.unencryptedHint} />}
    </ul>
  );
}

/** The address to type into a board, which may not be the one in the browser. */
export function BoardAddress(): VNode {
  const found = useApi<{ ota_url: string; is_local: boolean }>('/board-address');
  const say = strings().boards;
  return (
    <details>
      <summary>{say.haveOne}</summary>
      <Loaded from={found}>
        {({ ota_url, is_local }) => (
          <div class="stack">
            <p>{say.typeAddress}</p>
            <Copyable text={ota_url} />
            {is_local && <small>{say.loopbackHint}</small>}
          </div>
        )}
      </Loaded>
    </details>
  );
}
