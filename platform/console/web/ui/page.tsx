import { ChevronLeft, ChevronRight } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { AccountView } from '../../../registry/accounts/accounts.ts';
import { strings } from '../preferences.ts';
import { href } from '../router.ts';
import { Button } from './button.tsx';
import { Icon } from './icon.tsx';

export interface PageProps {
  account: AccountView;
  /** The parts of the URL's fragment that follow the page's name. */
  path: string[];
}

interface Titled {
  title: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({
  title,
  about,
  actions,
  back,
  children,
}: Titled & { back?: [page: string, name: string] }): VNode {
  useEffect(() => {
    document.title = `${title} · Linxbox`;
  }, [title]);
  return (
    <div class="page">
      <div class="heading">
        <div>
          {back && (
            <a class="back" href={href(back[0])}>
              <Icon of={ChevronLeft} />
              {back[1]}
            </a>
          )}
          <h1>{title}</h1>
          {about && <p>{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export function Section({ title, about, actions, children }: Titled): VNode {
  return (
    <section class="card">
      <div class="heading">
        <div>
          <h2>{title}</h2>
          {about && <p>{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

interface TabsProps {
  base: string[];
  /** The id of the tab to show. By default, the first tab is shown. */
  current: string | undefined;
  tabs: [id: string, name: string, content: ComponentChildren][];
}

/** Each tab is a link, so it can be bookmarked. */
export function Tabs({ base, current, tabs }: TabsProps): VNode {
  const shown = tabs.find(([id]) => id === current) ?? tabs[0];
  return (
    <>
      <nav class="tabs" aria-label={strings().common.sections}>
        {tabs.map(([id, name]) => (
          <a key={id} href={href(...base, id)} aria-current={id === shown?.[0] ? 'page' : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <div key={shown?.[0]} class="stack">
        {shown?.[2]}
      </div>
    </>
  );
}

export function Pager({
  page,
  pages,
  onPage,
}: {
  page: number;
  pages: number;
  onPage(page: number): void;
}): VNode | null {
  if (pages <= 1 && page === 1) return null;
  return (
    <div class="row pager">
      <Button
        repeats
        icon={ChevronLeft}
        label={strings().common.previousPage}
        disabled={page <= 1}
        onPress={() => onPage(page - 1)}
      />
      {Number.isFinite(pages) ? `${page} / ${pages}` : page}
      <Button
        repeats
        icon={ChevronRight}
        label={strings().common.nextPage}
        disabled={page >= pages}
        onPress={() => onPage(page + 1)}
      />
    </div>
  );
}

interface ItemProps {
  title: ComponentChildren;
  about?: ComponentChildren;
  lead?: ComponentChildren;
  /** Its buttons and badges. */
  children?: ComponentChildren;
}

/** A row of `<ul class="list">`. */
export function Item({ title, about, lead, children }: ItemProps): VNode {
  return (
    <li>
      {lead}
      <div class="words">
        <span>{title}</span>
        {about && <small>{about}</small>}
      </div>
      {children && <div class="row">{children}</div>}
    </li>
  );
}
