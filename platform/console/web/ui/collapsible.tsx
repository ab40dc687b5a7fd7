import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { textOf } from '../format.ts';

/** A row that expands. A server may have hundreds of tools, so the children are rendered only once it is opened. */
export function Collapsible({
  name,
  about,
  badge,
  children,
}: {
  name: unknown;
  about: unknown;
  badge?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  const [wasOpened, setOpened] = useState(false);
  return (
    <details onToggle={() => setOpened(true)}>
      <summary>
        <span class="words">
          <span>
            <code>{textOf(name)}</code> {badge}
          </span>
          <small class="clamp">{textOf(about ?? '')}</small>
        </span>
      </summary>
      {wasOpened && children}
    </details>
  );
}
