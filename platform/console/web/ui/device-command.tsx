import type { VNode } from 'preact';
import { useApi } from '../data.ts';
import { strings } from '../preferences.ts';
import { Copyable } from './copyable.tsx';
import { Loaded } from './notices.tsx';

const NAME = 'linx-device';

/** A command of `linx-device` to copy, as the platform's own machine runs it. `words` follow the program. */
export function DeviceCommand({ words }: { words: string }): VNode {
  const found = useApi<{ command: string }>('/device-command', { isCostly: true });
  return (
    <Loaded from={found}>
      {({ command }) => (
        <>
          <Copyable text={`${command} ${words}`} />
          <small>{command === NAME ? strings().common.needsPackage : strings().common.commandIsForHere}</small>
        </>
      )}
    </Loaded>
  );
}
