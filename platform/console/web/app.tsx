import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AccountView } from '../../registry/accounts/accounts.ts';
import { ConsentPage } from './pages/consent.tsx';
import { SignedInPage } from './pages/services/sign-in.tsx';
import { SignInPage } from './pages/sign-in.tsx';
import { queryInFragment, usePath } from './router.ts';
import { useSession } from './session.ts';
import { Shell } from './shell.tsx';
import { useSignal } from './signals.ts';
import { Loaded } from './ui/notices.tsx';
import { Toasts } from './ui/toasts.tsx';

export function App(): VNode {
  const session = useSession();
  const path = usePath();
  const [, setRound] = useState(0);
  useSignal('preferences', () => setRound((last) => last + 1));
  const isLink = path[0] === 'link' || path[0] === 'setup';
  return (
    <>
      <Loaded from={session}>
        {({ account, needs_setup, version }) =>
          account && !isLink ? (
            signedInView(account, path, version)
          ) : (
            <SignInPage path={path} needsSetup={needs_setup} isSignedIn={account !== null} />
          )
        }
      </Loaded>
      <Toasts />
    </>
  );
}

/** The two pages that another site sends the browser to stand alone. */
function signedInView(account: AccountView, path: string[], version: string): VNode {
  const query = queryInFragment();
  if (path[0] === 'authorize') return <ConsentPage key={account.id + query} account={account} query={query} />;
  if (path[0] === 'signed-in') return <SignedInPage key={query} query={query} />;
  return <Shell key={account.id} account={account} path={path} version={version} />;
}
