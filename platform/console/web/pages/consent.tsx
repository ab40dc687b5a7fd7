import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ConsentView } from '../../../entries/oauth/authorization-server.ts';
import type { AccountView } from '../../../registry/accounts/accounts.ts';
import type { Agent } from '../../../registry/agents/agents.ts';
import { request } from '../api.ts';
import { useApi } from '../data.ts';
import { strings } from '../preferences.ts';
import { href } from '../router.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { LoneCard } from '../ui/lone-card.tsx';
import { ErrorNotice, Loaded } from '../ui/notices.tsx';
import { Page } from '../ui/page.tsx';

const THIS_COMPUTER = /^(localhost|127\.[\d.]+|\[::1\])(:\d+)?$|:$/;

/** Where a user gives an MCP client one of their agents. `query` is the client's OAuth request. */
export function ConsentPage({ account, query }: { account: AccountView; query: string }): VNode {
  const say = strings().oauth;
  const agents = useApi<{ agents: Agent[] }>('/agents');
  const [{ client, error }, setAsked] = useState<{ client?: ConsentView; error?: unknown }>({});
  const [isDecided, setDecided] = useState(false);
  useEffect(() => {
    request<ConsentView>('POST', '/consents/preview', { query }).then(
      (client) => setAsked({ client }),
      (error) => setAsked({ error }),
    );
  }, []);
  const decide = async (agent_id: string | null): Promise<void> => {
    const { url } = await request<{ url: string }>('POST', '/consents', { query, agent_id });
    setDecided(true);
    location.replace(url);
  };
  if (!client || isDecided) {
    return (
      <LoneCard>
        <Page title={isDecided ? say.decided : say.consentTitle}>
          {error !== undefined && <ErrorNotice error={error} />}
        </Page>
      </LoneCard>
    );
  }
  const { client_name, client_host, redirect_host } = client;
  const refuse = <Button onPress={() => decide(null)}>{say.refuse}</Button>;
  return (
    <LoneCard>
      <Page title={say.consentQuestion(client_name || redirect_host)} about={say.consentAbout(account.name)}>
        <p>
          {THIS_COMPUTER.test(redirect_host) ? say.goesToProgram : say.goesToSite}
          <strong>{redirect_host}</strong>
        </p>
        <small>{client_host ? say.nameFrom(client_host) : say.nameUnchecked}</small>
        <Loaded from={agents}>
          {({ agents }) =>
            agents.length === 0 ? (
              <div class="row">
                <a href={href('agents')}>{say.makeAgentFirst}</a>
                {refuse}
              </div>
            ) : (
              <Form verb={say.allow} more={refuse} onSubmit={(values) => decide(values.text('agent'))}>
                <Select label={say.agent} name="agent" options={agents.map(({ id, name }) => [id, name])} />
              </Form>
            )
          }
        </Loaded>
      </Page>
    </LoneCard>
  );
}
