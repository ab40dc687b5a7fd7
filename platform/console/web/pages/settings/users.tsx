import { Pencil, UserPlus } from 'lucide';
import type { VNode } from 'preact';
import type { ListedAccount } from '../../../../entries/rest/accounts.ts';
import { change, useApi } from '../../api.ts';
import { number } from '../../format.ts';
import { t } from '../../preferences.ts';
import { Opener } from '../../ui/dialog.tsx';
import { Form, Input, Tick, type Values } from '../../ui/form.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { NewPassword } from '../entrance.tsx';

export function Users({ selfId }: { selfId: string }): VNode {
  const found = useApi<{ accounts: ListedAccount[] }>('/accounts');
  const title = t('Add a user', '添加用户');
  const form = (close: () => void): VNode => (
    <Form
      verb={t('Add', '添加')}
      onSubmit={(values) =>
        change('POST', '/accounts', {
          name: values.text('name'),
          password: values.raw('password'),
          admin: values.has('admin'),
        }).then(close)
      }
    >
      <Input label={t('Name', '用户名')} name="name" maxLength={64} required />
      <NewPassword label={t('Password', '密码')} />
      <Tick
        name="admin"
        label={t('Admin', '管理员')}
        hint={t(
          'Manages users and models, publishes, and may reach your private network.',
          '可以管理用户和模型、发布服务器，并访问你的内网。',
        )}
      />
    </Form>
  );
  return (
    <Section
      title={t('Users', '用户')}
      about={t(
        'Each has their own speakers, agents and services. The music is shared.',
        '每个用户有自己的音箱、智能体和服务，曲库是共用的。',
      )}
      actions={
        <Opener icon={UserPlus} title={title} content={form}>
          {title}
        </Opener>
      }
    >
      <Loaded from={found}>
        {({ accounts }) => (
          <ul class="list">
            {accounts.map((user) => (
              <Item key={user.id} title={user.name} about={tokensToday(user)}>
                {user.admin && <Badge>{t('Admin', '管理员')}</Badge>}
                {user.disabled && <Badge tone="bad">{t('Disabled', '已停用')}</Badge>}
                <Opener
                  look="quiet"
                  icon={Pencil}
                  label={t(`Edit ${user.name}`, `编辑 ${user.name}`)}
                  title={user.name}
                  content={(close) => <UserForm user={user} isSelf={user.id === selfId} onDone={close} />}
                />
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function tokensToday({ tokens_today, daily_tokens }: ListedAccount): string {
  const used = [tokens_today, ...(daily_tokens === null ? [] : [daily_tokens])].map(number).join(' / ');
  return t(`${used} tokens today`, `今日 ${used} 个 token`);
}

function UserForm({ user, isSelf, onDone }: { user: ListedAccount; isSelf: boolean; onDone(): void }): VNode {
  const save = (values: Values): Promise<void> =>
    change('PUT', `/accounts/${user.id}`, {
      daily_tokens: values.text('cap') ? Number(values.text('cap')) : null,
      disabled: values.has('disabled'),
      password: values.raw('password') || undefined,
    }).then(onDone);
  return (
    <Form onSubmit={save}>
      <Input
        label={t('Tokens a day', '每日 token 上限')}
        hint={t("Blank leaves it to the platform's default", '留空则使用平台的默认值')}
        name="cap"
        type="number"
        min={0}
        defaultValue={user.daily_tokens?.toString()}
      />
      {!isSelf && (
        <>
          <Input
            label={t('New password', '新密码')}
            hint={t('Blank keeps the old one', '留空则不修改')}
            name="password"
            type="password"
            autocomplete="new-password"
            minLength={8}
          />
          <Tick
            name="disabled"
            label={t('Disabled', '停用')}
            hint={t(
              'Their sign-ins, keys and speakers stop working. Nothing is deleted.',
              '该用户的登录、密钥和音箱都将失效，但不会删除任何内容。',
            )}
            defaultChecked={user.disabled}
          />
        </>
      )}
    </Form>
  );
}
