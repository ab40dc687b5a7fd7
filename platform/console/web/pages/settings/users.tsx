import { Pencil, UserPlus } from 'lucide';
import type { VNode } from 'preact';
import type { ListedAccount } from '../../../../entries/rest/accounts.ts';
import { change, useApi } from '../../api.ts';
import { number } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { DialogButton } from '../../ui/dialog.tsx';
import { Checkbox, Form, Input, type Values } from '../../ui/form.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import { NewPassword } from '../sign-in.tsx';

export function Users({ selfId }: { selfId: string }): VNode {
  const found = useApi<{ accounts: ListedAccount[] }>('/accounts');
  const title = strings().settings.addUser;
  const form = (close: () => void): VNode => (
    <Form
      verb={strings().common.add}
      onSubmit={(values) =>
        change('POST', '/accounts', {
          name: values.text('name'),
          password: values.raw('password'),
          admin: values.has('admin'),
        }).then(close)
      }
    >
      <Input label={strings().common.userName} name="name" maxLength={64} required />
      <NewPassword label={strings().common.password} />
      <Checkbox name="admin" label={strings().common.admin} hint={strings().settings.adminHint} />
    </Form>
  );
  return (
    <Section
      title={strings().settings.users}
      about={strings().settings.usersAbout}
      actions={
        <DialogButton icon={UserPlus} title={title} content={form}>
          {title}
        </DialogButton>
      }
    >
      <Loaded from={found}>
        {({ accounts }) => (
          <ul class="list">
            {accounts.map((user) => (
              <Item key={user.id} title={user.name} about={tokensToday(user)}>
                {user.admin && <Badge>{strings().common.admin}</Badge>}
                {user.disabled && <Badge tone="bad">{strings().settings.disabled}</Badge>}
                <DialogButton
                  look="quiet"
                  icon={Pencil}
                  label={strings().settings.editUser(user.name)}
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
  return strings().settings.tokensToday(used);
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
        label={strings().settings.dailyTokens}
        hint={strings().settings.dailyTokensHint}
        name="cap"
        type="number"
        min={0}
        defaultValue={user.daily_tokens?.toString()}
      />
      {!isSelf && (
        <>
          <Input
            label={strings().common.newPassword}
            hint={strings().settings.keepPasswordHint}
            name="password"
            type="password"
            autocomplete="new-password"
            minLength={8}
          />
          <Checkbox
            name="disabled"
            label={strings().settings.disable}
            hint={strings().settings.disableHint}
            defaultChecked={user.disabled}
          />
        </>
      )}
    </Form>
  );
}
