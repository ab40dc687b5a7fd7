import { Cable } from 'lucide';
import type { VNode } from 'preact';
import { change, OFTEN_MS, useApi } from '../../api.ts';
import { when } from '../../format.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Item, Section } from '../../ui/page.tsx';

export function LocalServers(): VNode {
  const endpoint = useApi<{ wss_endpoint: string; expires_at: string }>('/mcpproxy/token');
  const pipes = useApi<{ pipes: { name: string; device_id: string | null; connected_at: string }[] }>(
    '/mcpproxy/pipes',
    { everyMs: OFTEN_MS },
  );
  const revoke = (
    <Confirm
      question={t('Replace the endpoint?', '更换接入点？')}
      warning={t('Servers that use the old one are cut off.', '使用旧接入点的服务器都会被断开。')}
      verb={t('Replace', '更换')}
      onConfirm={() => change('DELETE', '/mcpproxy/token')}
    >
      {t('Replace the endpoint', '更换接入点')}
    </Confirm>
  );
  const about = (
    <>
      {t('Their tools reach every agent that has ', '它们的工具会提供给启用了')}
      <a href={href('store', 'linx-local')}>{t('Local servers', '本地服务器')}</a>
      {t('.', '的智能体。')}
    </>
  );
  return (
    <>
      <Section
        title={t('Connect a server', '接入服务器')}
        about={t(
          'Run this where the server is, with its own command at the end. It needs no open port.',
          '在服务器所在的机器上运行，把末尾换成它自己的启动命令。无需开放端口。',
        )}
        actions={revoke}
      >
        <Loaded from={endpoint}>
          {({ wss_endpoint, expires_at }) => (
            <>
              <Copyable
                text={`linx-device pipe --url '${wss_endpoint.replaceAll("'", '%27')}' -- python3 my_server.py`}
              />
              <small>
                {t(
                  `The endpoint alone, for other pipes. Keep it secret. It lasts until ${when(expires_at)}; with --api-key, our pipe renews it.`,
                  `单独的接入点，供其他管道使用，请保密。有效期至 ${when(expires_at)}；加上 --api-key 后管道会自动续期。`,
                )}
              </small>
              <Copyable text={wss_endpoint} />
            </>
          )}
        </Loaded>
      </Section>
      <Section title={t('Connected now', '当前已连接')} about={about}>
        <Loaded from={pipes}>
          {({ pipes }) =>
            pipes.length === 0 ? (
              <Empty icon={Cable} title={t('None is connected', '还没有连接')}>
                <p>{t('Run the command above, and it appears here.', '运行上面的命令后，它会出现在这里。')}</p>
              </Empty>
            ) : (
              <ul class="list">
                {pipes.map(({ name, device_id, connected_at }) => (
                  <Item
                    key={name + connected_at}
                    title={name}
                    about={t(`Since ${when(connected_at)}`, `自 ${when(connected_at)}`)}
                  >
                    {device_id && <Badge>{t(`Only for ${device_id}`, `仅限 ${device_id}`)}</Badge>}
                  </Item>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}
