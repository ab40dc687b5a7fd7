import type { VNode } from 'preact';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { OFTEN_MS, useApi } from '../../api.ts';
import { when } from '../../format.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Page, Tabs } from '../../ui/page.tsx';
import { aboutOf, shownName } from '../store/listing.tsx';
import { InstanceSettings } from './instance-settings.tsx';
import { Prompts, Resources } from './resources.tsx';
import { Tools } from './tools.tsx';

export function StatusBadge({ instance: { status } }: { instance: Instance }): VNode {
  if (status.state === 'ok') return <Badge tone="good">{t('Working', '正常')}</Badge>;
  return status.state === 'error' ? (
    <Badge tone="bad">{t('Failing', '故障')}</Badge>
  ) : (
    <Badge>{t('Not tried yet', '尚未连接')}</Badge>
  );
}

export function InstancePage({ id, tab }: { id: string; tab: string | undefined }): VNode {
  const found = useApi<Instance>(`/mcps/${id}`, { everyMs: OFTEN_MS });
  const { data } = found;
  const error = data?.status.last_error;
  return (
    <Page
      title={shownName(data?.name ?? t('Service', '服务'))}
      about={
        data && (
          <>
            <StatusBadge instance={data} /> {aboutOf(data)}
          </>
        )
      }
      back={['services', t('My services', '我的服务')]}
    >
      {error && (
        <small>
          {t(`Last error, ${when(error.at)}: `, `最近一次错误（${when(error.at)}）：`)}
          {error.message}
          {data.status.state === 'error' && (
            <a class="spaced" href={href('services', id, 'settings')}>
              {t('Check its URL and keys', '检查网址和密钥')}
            </a>
          )}
        </small>
      )}
      <Loaded from={found}>
        {(instance) => (
          <Tabs
            base={['services', id]}
            current={tab}
            tabs={[
              ['tools', t('Tools', '工具'), <Tools key="tools" id={id} />],
              ['resources', t('Resources', '资源'), <Resources key="resources" id={id} />],
              ['prompts', t('Prompts', '提示词'), <Prompts key="prompts" id={id} />],
              ['settings', t('Settings', '设置'), <InstanceSettings key="settings" instance={instance} />],
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
