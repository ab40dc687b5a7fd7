import { KeyRound, Trash2 } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { BASE, change, useApi } from '../../api.ts';
import { when } from '../../format.ts';
import { t } from '../../preferences.ts';
import { Button } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';

export function Clients({ agentId }: { agentId: string }): VNode {
  const path = `/agents/${agentId}/tokens`;
  const tokens = useApi<{ tokens: { id: string; created_at: string }[] }>(path);
  const [made, setMade] = useState<{ id: string; token: string } | undefined>(undefined);
  const token = tokens.data?.tokens.some(({ id }) => id === made?.id) ? made?.token : undefined;
  const linxbox = { type: 'http', url: `${BASE}/mcp`, headers: { Authorization: `Bearer ${token ?? '…'}` } };
  return (
    <Section
      title={t('Use it from a desktop client', '在桌面客户端里使用')}
      about={t(
        "Make a token, and put this in the client's mcpServers file. The client then has all of this agent's tools.",
        '生成令牌，把下面的配置放进客户端的 mcpServers 文件，它就能使用这个智能体的全部工具。',
      )}
      actions={
        <Button look="primary" icon={KeyRound} onPress={async () => setMade(await change('POST', path))}>
          {t('Make a token', '生成令牌')}
        </Button>
      }
    >
      {token && <strong>{t('Copy it now. The token is not shown again.', '请立即复制，令牌不会再次显示。')}</strong>}
      <Copyable text={JSON.stringify({ mcpServers: { linxbox } }, null, 2)} />
      <CertificateHint />
      <Loaded from={tokens}>
        {({ tokens }) => (
          <ul class="list">
            {tokens.map(({ id, created_at }) => (
              <Item key={id} title={t(`The token of ${when(created_at)}`, `${when(created_at)} 生成的令牌`)}>
                <Confirm
                  look="quiet"
                  icon={Trash2}
                  label={t('Revoke', '撤销')}
                  question={t('Revoke this token?', '撤销这个令牌？')}
                  warning={t('The client that uses it is cut off.', '使用它的客户端会被断开。')}
                  verb={t('Revoke', '撤销')}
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

/** A client cannot click through a warning, as a browser can. */
function CertificateHint(): VNode | null {
  const tls = useApi<{ tls_port: number | null; certificate: string | null }>('/tls').data;
  if (!tls?.certificate || String(tls.tls_port) !== (location.port || '443')) return null;
  return (
    <details>
      <summary>{t('If the client refuses the certificate', '如果客户端不接受证书')}</summary>
      <p>
        {t(
          'Save this as a file, and have the client trust it, as with NODE_EXTRA_CA_CERTS or SSL_CERT_FILE. The plain HTTP port also takes the token, but others on the network can read it there.',
          '把下面的内容存为文件，并让客户端信任它，例如通过 NODE_EXTRA_CA_CERTS 或 SSL_CERT_FILE。普通 HTTP 端口也接受令牌，但同一网络里的其他人能看到它。',
        )}
      </p>
      <Copyable text={tls.certificate} />
    </details>
  );
}
