import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { request } from '../api.ts';
import { strings } from '../preferences.ts';
import { href } from '../router.ts';
import { announceSession } from '../session.ts';
import { Input } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { LoneCard } from '../ui/lone-card.tsx';
import { ErrorNotice } from '../ui/notices.tsx';
import { Page } from '../ui/page.tsx';

interface SignInPageProps {
  path: string[];
  needsSetup: boolean;
  isSignedIn: boolean;
}

/** What is shown until somebody is signed in. */
export function SignInPage({ path: [page, token = ''], needsSetup, isSignedIn }: SignInPageProps): VNode {
  const isSetup = page === 'setup' && needsSetup;
  useEffect(() => {
    if (page === 'setup' && !needsSetup) location.replace(href());
  }, [page, needsSetup]);
  let content: ComponentChildren = <SignIn needsSetup={needsSetup} />;
  if (page === 'link') content = <ByLink key={token} token={token} isSignedIn={isSignedIn} />;
  if (isSetup) content = <Setup token={token} />;
  return <LoneCard>{content}</LoneCard>;
}

/** Starts a session, and removes a link's token from the address bar and the history. */
async function startSession(path: string, body: object): Promise<void> {
  await request('POST', path, body);
  if (path !== '/session') location.replace(href());
  announceSession();
}

function SignIn({ needsSetup }: { needsSetup: boolean }): VNode {
  const noAdmin = strings().signIn.noAdmin;
  return (
    <Page title={strings().signIn.title} about={needsSetup && noAdmin}>
      <Form
        verb={strings().signIn.title}
        onSubmit={(values) => startSession('/session', { name: values.text('name'), password: values.raw('password') })}
      >
        <Input label={strings().common.userName} name="name" autocomplete="username" autocapitalize="none" required />
        <Input
          label={strings().common.password}
          name="password"
          type="password"
          autocomplete="current-password"
          required
        />
      </Form>
      <small>
        {strings().signIn.lostPassword}
        <code>linx-platform user password NAME</code>
        {strings().signIn.orTypeConsole}
      </small>
    </Page>
  );
}

function Setup({ token }: { token: string }): VNode {
  return (
    <Page title={strings().signIn.welcome} about={strings().signIn.setupAbout}>
      <Form
        verb={strings().signIn.createAdmin}
        onSubmit={(values) =>
          startSession('/session/setup', { token, name: values.text('name'), password: values.raw('password') })
        }
      >
        <Input
          label={strings().common.userName}
          name="name"
          autocomplete="username"
          autocapitalize="none"
          maxLength={64}
          required
        />
        <NewPassword label={strings().common.password} />
      </Form>
    </Page>
  );
}

export function NewPassword({ label }: { label: string }): VNode {
  const hint = strings().signIn.passwordHint;
  return (
    <Input
      label={label}
      hint={hint}
      name="password"
      type="password"
      autocomplete="new-password"
      minLength={8}
      required
    />
  );
}

function ByLink({ token, isSignedIn }: { token: string; isSignedIn: boolean }): VNode {
  const [error, setError] = useState<unknown>(undefined);
  useEffect(() => {
    startSession('/session/link', { token }).catch((error) =>
      isSignedIn ? location.replace(href()) : setError(error),
    );
  }, []);
  if (error === undefined) return <Page title={strings().signIn.signingIn} />;
  return (
    <Page title={strings().signIn.title}>
      <ErrorNotice error={error} />
      <a href={href()}>{strings().signIn.withPassword}</a>
    </Page>
  );
}
