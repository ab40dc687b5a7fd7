import { LogOut, Trash2 } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ApiKey } from '../../../registry/accounts/keys.ts';
import { ApiError, hasReason, request } from '../api.ts';
import { change, useApi } from '../data.ts';
import { dateAndTime } from '../format.ts';
import { MAX_NAME } from '../limits.ts';
import { strings } from '../preferences.ts';
import { announceSession } from '../session.ts';
import { signal, toast } from '../signals.ts';
import { Button } from '../ui/button.tsx';
import { Copyable } from '../ui/copyable.tsx';
import { ConfirmButton } from '../ui/dialog.tsx';
import { Input } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Loaded } from '../ui/notices.tsx';
import { Item, Page, type PageProps, Section } from '../ui/page.tsx';
import type { Values } from '../ui/values.ts';
import { NewPassword } from './sign-in.tsx';

export function AccountPage({ account }: PageProps): VNode {
  const setPassword = async (values: Values): Promise<void> => {
    await request('PUT', '/password', { current: values.raw('current'), password: values.raw('password') }).catch(
      (error) => {
        throw hasReason(error, 'wrong_password') ? new ApiError('wrong_current', '', { field: 'current' }) : error;
      },
    );
    signal('session');
    toast(strings().account.passwordSaved);
  };
  const signOut = (
    <Button icon={LogOut} onPress={() => request('DELETE', '/session').then(announceSession)}>
      {strings().account.signOut}
    </Button>
  );
  const about = account.has_password ? strings().account.passwordAbout : strings().account.noPasswordAbout;
  return (
    <Page
      title={account.name}
      about={account.admin ? strings().common.admin : strings().account.user}
      actions={signOut}
    >
      <Keys />
      <Section title={strings().common.password} about={about}>
        <Form resets onSubmit={setPassword}>
          <input hidden readOnly autocomplete="username" value={account.name} />
          {account.has_password && (
            <Input
              label={strings().account.currentPassword}
              name="current"
              type="password"
              autocomplete="current-password"
              required
            />
          )}
          <NewPassword label={strings().common.newPassword} />
        </Form>
      </Section>
    </Page>
  );
}

function Keys(): VNode {
  const keys = useApi<{ keys: ApiKey[] }>('/keys');
  const [made, setMade] = useState<{ id: string; token: string } | undefined>(undefined);
  const about = (
    <>
      {strings().account.keysAboutStart}
      <a href="docs">{strings().account.keysAboutLink}</a>
      {strings().account.keysAboutEnd}
    </>
  );
  return (
    <Section title={strings().account.apiKeys} about={about}>
      <Loaded from={keys}>
        {({ keys }) => (
          <>
            <ul class="list">
              {keys.map(({ id, name, created_at }) => (
                <Item key={id} title={name} about={dateAndTime(created_at)}>
                  <ConfirmButton
                    look="quiet"
                    icon={Trash2}
                    label={strings().account.revokeKey(name)}
                    question={strings().account.revokeKeyQuestion(name)}
                    warning={strings().account.revokeKeyWarning}
                    verb={strings().common.revoke}
                    onConfirm={() => change('DELETE', `/keys/${id}`)}
                  />
                </Item>
              ))}
            </ul>
            {made && keys.some(({ id }) => id === made.id) && (
              <div class="field">
                <strong>{strings().account.copyKeyNow}</strong>
                <Copyable text={made.token} />
              </div>
            )}
          </>
        )}
      </Loaded>
      <Form
        inline
        resets
        verb={strings().account.makeKey}
        onSubmit={async (values) => setMade(await change('POST', '/keys', { name: values.text('name') }))}
      >
        <Input label={strings().account.keyPurpose} name="name" maxLength={MAX_NAME} required />
      </Form>
    </Section>
  );
}
