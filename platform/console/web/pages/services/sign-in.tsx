import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { BASE, hasReason, request } from '../../api.ts';
import { change } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Input } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { LoneCard } from '../../ui/lone-card.tsx';
import { ErrorNotice } from '../../ui/notices.tsx';
import { Page, Section } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';

/** An instance's sign-in at its server, for one that has or needs it. */
export function ServerSignIn({ instance: { id, sign_in } }: { instance: Instance }): VNode | null {
  const say = strings().oauth;
  const [hasOwnApp, setOwnApp] = useState(false);
  if (!sign_in) return null;
  const path = `/mcps/${id}/sign-in`;
  if (sign_in === 'active') {
    const signOut = (
      <ConfirmButton
        question={say.signOutQuestion}
        warning={say.signOutWarning}
        verb={say.signOut}
        onConfirm={() => change('DELETE', path)}
      >
        {say.signOut}
      </ConfirmButton>
    );
    return <Section title={say.signedIn} about={say.signedInAbout} actions={signOut} />;
  }
  const start = async (values: Values): Promise<void> => {
    const body = { client_id: values.text('client_id'), client_secret: values.text('key') };
    try {
      location.assign((await request<{ url: string }>('POST', path, body)).url);
    } catch (error) {
      if (hasOwnApp || !hasReason(error, 'client_id_needed')) throw error;
      setOwnApp(true);
    }
  };
  const ownApp = !hasOwnApp && (
    <Button look="quiet" onPress={() => setOwnApp(true)}>
      {say.useOwnApp}
    </Button>
  );
  return (
    <Section title={sign_in === 'expired' ? say.expired : say.needed} about={say.neededAbout}>
      <Form verb={say.signIn} more={ownApp} onSubmit={start}>
        {hasOwnApp && (
          <>
            <p>{say.ownAppAbout}</p>
            <Copyable text={`${BASE}/oauth/callback`} />
            <Input label={say.clientId} name="client_id" required />
            <Input label={say.clientSecret} name="key" type="password" />
          </>
        )}
      </Form>
    </Section>
  );
}

/** Where the browser comes back to from a server's sign-in. `query` is the server's answer. */
export function SignedInPage({ query }: { query: string }): VNode {
  const say = strings().oauth;
  const [error, setError] = useState<unknown>(undefined);
  useEffect(() => {
    request<{ mcp_id: string }>('POST', '/sign-ins', { query }).then(({ mcp_id }) => {
      location.replace(href('services', mcp_id));
      toast(say.signedIn);
    }, setError);
  }, []);
  const instanceId = /^\w+/.exec(new URLSearchParams(query).get('state') ?? '')?.[0];
  return (
    <LoneCard>
      <Page title={error === undefined ? strings().signIn.signingIn : say.failed}>
        {error !== undefined && (
          <>
            <ErrorNotice error={error} />
            <a href={href('services', instanceId ?? '')}>{say.backToService}</a>
          </>
        )}
      </Page>
    </LoneCard>
  );
}
