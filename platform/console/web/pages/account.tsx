import { LogOut, Trash2 } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ApiKey } from '../../../registry/accounts/keys.ts';
import { change, Refusal, request, useApi } from '../api.ts';
import { when } from '../format.ts';
import { MAX_NAME } from '../limits.ts';
import { t } from '../preferences.ts';
import { signal, toast } from '../signals.ts';
import { Button } from '../ui/button.tsx';
import { Copyable } from '../ui/copyable.tsx';
import { Confirm } from '../ui/dialog.tsx';
import { Form, Input, type Values } from '../ui/form.tsx';
import { Loaded } from '../ui/notices.tsx';
import { Item, Page, type PageProps, Section } from '../ui/page.tsx';
import { NewPassword } from './entrance.tsx';

export function AccountPage({ account }: PageProps): VNode {
  const setPassword = async (values: Values): Promise<void> => {
    await request('PUT', '/password', { current: values.raw('current'), password: values.raw('password') }).catch(
      (error) => {
        throw error.msg === 'wrong password' ? new Refusal('wrong current') : error;
      },
    );
    signal('session');
    toast(t('Password saved', '密码已保存'));
  };
  const signOut = (
    <Button icon={LogOut} onPress={() => request('DELETE', '/session').then(() => signal('session'))}>
      {t('Sign out', '退出登录')}
    </Button>
  );
  const about = account.has_password
    ? t('Changing it signs you out everywhere else.', '修改后，其他地方的登录都会退出。')
    : t('You have none yet. Set one to sign in from other devices.', '你还没有密码。设置后即可在其他设备上登录。');
  return (
    <Page title={account.name} about={account.admin ? t('Admin', '管理员') : t('User', '用户')} actions={signOut}>
      <Keys />
      <Section title={t('Password', '密码')} about={about}>
        <Form resets onSubmit={setPassword}>
          <input hidden readOnly autocomplete="username" value={account.name} />
          {account.has_password && (
            <Input
              label={t('Current password', '当前密码')}
              name="current"
              type="password"
              autocomplete="current-password"
              required
            />
          )}
          <NewPassword label={t('New password', '新密码')} />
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
      {t('Scripts use a key to call ', '脚本可以用密钥调用 ')}
      <a href="docs">{t('the REST API', 'REST API')}</a>
      {t('. It can do all that you can.', '，它拥有你的全部权限。')}
    </>
  );
  return (
    <Section title={t('API keys', 'API 密钥')} about={about}>
      <Loaded from={keys}>
        {({ keys }) => (
          <>
            <ul class="list">
              {keys.map(({ id, name, created_at }) => (
                <Item key={id} title={name} about={when(created_at)}>
                  <Confirm
                    look="quiet"
                    icon={Trash2}
                    label={t(`Revoke ${name}`, `撤销 ${name}`)}
                    question={t(`Revoke ${name}?`, `撤销 ${name}？`)}
                    warning={t('Whatever uses this key stops working.', '使用这个密钥的程序将无法继续工作。')}
                    verb={t('Revoke', '撤销')}
                    onConfirm={() => change('DELETE', `/keys/${id}`)}
                  />
                </Item>
              ))}
            </ul>
            {made && keys.some(({ id }) => id === made.id) && (
              <div class="field">
                <strong>{t('Copy it now. It is not shown again.', '请立即复制，它不会再次显示。')}</strong>
                <Copyable text={made.token} />
              </div>
            )}
          </>
        )}
      </Loaded>
      <Form
        inline
        resets
        verb={t('Make a key', '生成密钥')}
        onSubmit={async (values) => setMade(await change('POST', '/keys', { name: values.text('name') }))}
      >
        <Input label={t('What it is for', '用途')} name="name" maxLength={MAX_NAME} required />
      </Form>
    </Section>
  );
}
