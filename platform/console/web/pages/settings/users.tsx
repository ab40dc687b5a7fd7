import { Pencil, UserPlus } from 'lucide';
import type { VNode } from 'preact';
import type { ListedAccount } from '../../../../entries/rest/accounts.ts';
import type { Holdings } from '../../../../registry/accounts/removal.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { number } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { ConfirmButton, DialogButton, naming } from '../../ui/dialog.tsx';
import { EditForm } from '../../ui/edit-form.tsx';
import { Checkbox, Input } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';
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

type Fields = Pick<ListedAccount, 'name' | 'admin' | 'disabled' | 'daily_tokens'> & { password?: string };

function read(values: Values): Fields {
  return {
    name: values.text('name'),
    admin: values.has('admin'),
    disabled: values.has('disabled'),
    daily_tokens: values.text('daily_tokens') ? Number(values.text('daily_tokens')) : null,
    password: values.raw('password') || undefined,
  };
}

function UserForm({ user, isSelf, onDone }: { user: ListedAccount; isSelf: boolean; onDone(): void }): VNode {
  const [say, path] = [strings().settings, `/accounts/${user.id}`];
  const holdings = async (): Promise<Holdings> => (await request<{ holdings: Holdings }>('GET', path)).holdings;
  const affected = async (): Promise<string[]> => {
    const { speakers, agents } = await holdings();
    return [naming(say.unpairsSpeakers, speakers), naming(say.deletesAgents, agents)];
  };
  return (
    <div class="stack">
      <EditForm<Fields>
        saved={user}
        latest={() => request('GET', path)}
        save={(changes) => change('PUT', path, changes)}
        {...{ read, onDone }}
      >
        {(shown) => (
          <>
            <Input label={strings().common.userName} name="name" defaultValue={shown.name} maxLength={64} required />
            <Input
              label={say.dailyTokens}
              hint={say.dailyTokensHint}
              name="daily_tokens"
              type="number"
              min={0}
              defaultValue={shown.daily_tokens?.toString()}
            />
            {!isSelf && (
              <Input
                label={strings().common.newPassword}
                hint={say.keepPasswordHint}
                name="password"
                type="password"
                autocomplete="new-password"
                minLength={8}
              />
            )}
            <Checkbox name="admin" label={strings().common.admin} hint={say.adminHint} defaultChecked={shown.admin} />
            {!isSelf && (
              <Checkbox name="disabled" label={say.disable} hint={say.disableHint} defaultChecked={shown.disabled} />
            )}
          </>
        )}
      </EditForm>
      <div class="foot">
        <ConfirmButton
          look="danger"
          question={strings().common.deleteQuestion(user.name)}
          warning={say.deleteUserWarning}
          affected={affected}
          obstacle={async () => naming(say.hasSubscribers, (await holdings()).subscribers)}
          verb={strings().common.delete}
          onConfirm={() => change('DELETE', path)}
        >
          {say.deleteUser}
        </ConfirmButton>
      </div>
    </div>
  );
}
