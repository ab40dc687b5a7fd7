import { useRef } from 'preact/hooks';
import type { SessionView } from '../../entries/rest/session.ts';
import { actFor } from './api.ts';
import { cache, type Fetched, useApi } from './data.ts';
import { strings } from './preferences.ts';
import { signal, toast, useSignal } from './signals.ts';

const PATH = '/session';
const otherTabs = new BroadcastChannel('linx-session');
otherTabs.addEventListener('message', () => signal('session'));

/** Call this after a sign-in or a sign-out, which holds for every tab. */
export function announceSession(): void {
  otherTabs.postMessage(null);
  signal('session');
}

/** Who is signed in. When that changes, all that the page holds of the user before is dropped first. */
export function useSession(): Fetched<SessionView> {
  const session = useApi<SessionView>(PATH);
  useSignal('session', session.reload);
  const last = useRef<string | undefined>(undefined);
  const account = session.data?.account;
  actFor(account?.id);
  // An ended session keeps the drafts, for when the same user signs in again.
  if (account && account.id !== last.current) {
    cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== PATH });
    if (last.current) {
      signal('user');
      toast(strings().common.nowSignedInAs(account.name));
    }
    last.current = account.id;
  }
  return session;
}
