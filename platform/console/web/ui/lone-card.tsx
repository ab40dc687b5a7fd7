import type { ComponentChildren, VNode } from 'preact';
import { Brand, Switches } from './switches.tsx';

/** A page of one card, with no navigation. */
export function LoneCard({ children }: { children: ComponentChildren }): VNode {
  return (
    <div class="sign-in">
      <header>
        <Brand />
        <Switches />
      </header>
      <main class="card">{children}</main>
    </div>
  );
}
