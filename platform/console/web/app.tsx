import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SessionView } from '../../entries/rest/session.ts';
import { useApi } from './api.ts';
import { SignInPage } from './pages/sign-in.tsx';
import { usePath } from './router.ts';
import { Shell } from './shell.tsx';
import { useSignal } from './signals.ts';
import { Loaded } from './ui/notices.tsx';
import { Toasts } from './ui/toasts.tsx';

export function App(): VNode {
  const session = useApi<SessionView>('/session', { ignoresChanges: true });
  const path = usePath();
  const [, setRound] = useState(0);
  useSignal('session', session.reload);
  useSignal('preferences', () => setRound((last) => last + 1));
  const isLink = path[0] === 'link' || path[0] === 'setup';
  return (
    <>
      <Loaded from={session}>
        {({ account, needs_setup, version }) =>
          account && !isLink ? (
            <Shell key={account.id} account={account} path={path} version={version} />
          ) : (
            <SignInPage path={path} needsSetup={needs_setup} isSignedIn={account !== null} />
          )
        }
      </Loaded>
      <Toasts />
    </>
  );
}
