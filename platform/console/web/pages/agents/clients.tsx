import { KeyRound, Trash2 } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AgentToken } from '../../../../registry/agents/agents.ts';
import { BASE } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { dateAndTime } from '../../format.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { ConfirmButton, DialogButton } from '../../ui/dialog.tsx';
import { Input } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';

export function Clients({ agentId }: { agentId: string }): VNode {
  const path = `/agents/${agentId}/tokens`;
  const tokens = useApi<{ tokens: AgentToken[] }>(path);
  const [made, setMade] = useState<{ id: string; token: string } | undefined>(undefined);
  const token = tokens.data?.tokens.some(({ id }) => id === made?.id) ? made?.token : undefined;
  const linxbox = { type: 'http', url: `${BASE}/mcp`, headers: { Authorization: `Bearer ${token ?? '…'}` } };
  const tokenForm = (close: () => void): VNode => (
    <Form
      verb={strings().common.create}
      onSubmit={(values) =>
        change<typeof made>('POST', path, { name: values.text('name') })
          .then(setMade)
          .then(close)
      }
    >
      <Input label={strings().account.keyPurpose} name="name" maxLength={MAX_NAME} required />
    </Form>
  );
  return (
    <Section
      title={strings().agents.clientsTitle}
      about={strings().agents.clientsAbout}
      actions={
        <DialogButton look="primary" icon={KeyRound} title={strings().agents.makeToken} content={tokenForm}>
          {strings().agents.makeToken}
        </DialogButton>
      }
    >
      {isSecureContext && (
        <>
          <p>{strings().oauth.giveUrl}</p>
          <Copyable text={`${BASE}/mcp`} />
        </>
      )}
      <p>{strings().agents.tokenAbout}</p>
      {token && <strong>{strings().agents.copyTokenNow}</strong>}
      <Copyable text={JSON.stringify({ mcpServers: { linxbox } }, null, 2)} />
      <CertificateHint />
      <Loaded from={tokens}>
        {({ tokens }) => (
          <ul class="list">
            {tokens.map(({ id, name, created_at, client }) => (
              <Item
                key={id}
                title={name || client?.host || strings().agents.tokenOf(dateAndTime(created_at))}
                about={
                  client
                    ? strings().oauth.grantAbout(client.host, dateAndTime(created_at))
                    : name && dateAndTime(created_at)
                }
              >
                <ConfirmButton
                  look="quiet"
                  icon={Trash2}
                  label={strings().common.revoke}
                  question={name ? strings().account.revokeKeyQuestion(name) : strings().agents.revokeTokenQuestion}
                  warning={strings().agents.revokeTokenWarning}
                  verb={strings().common.revoke}
                  onConfirm={() => change('DELETE', `${path}/${id}`)}
                />
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

/** Offers the platform's own certificate, since an MCP client cannot click through a warning as a browser can. */
function CertificateHint(): VNode | null {
  const tls = useApi<{ tls_port: number | null; certificate: string | null }>('/tls').data;
  if (!tls?.certificate || String(tls.tls_port) !== (location.port || '443')) return null;
  return (
    <details>
      <summary>{strings().agents.certificateTitle}</summary>
      <p>{strings().agents.certificateHint}</p>
      <Copyable text={tls.certificate} />
    </details>
  );
}
