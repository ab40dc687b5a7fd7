import { useEffect, useState } from 'preact/hooks';

/** The page is named in the fragment, so the console works under any prefix. Its parts are only ever ids. */
export function usePath(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return hash
    .replace(/\?.*/, '')
    .split('/')
    .filter((part) => /^[\w-]+$/.test(part));
}

/** The query that another site sent along, which `/oauth/…` has moved into the fragment. */
export function queryInFragment(): string {
  return location.hash.replace(/^[^?]*\??/, '');
}

export function href(...parts: string[]): string {
  return `#/${parts.join('/')}`;
}

export function go(...parts: string[]): void {
  location.hash = href(...parts);
}
