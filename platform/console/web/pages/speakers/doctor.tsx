import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Diagnosis } from '../../../../../src/linx/doctor.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { request } from '../../api.ts';
import { t } from '../../preferences.ts';
import { Badge, Problem } from '../../ui/notices.tsx';
import { Item } from '../../ui/page.tsx';
import { pathOf } from './funcs.ts';

const CHECKS = new Map<string, [en: string, zh: string]>([
  ['node', ['Node', 'Node']],
  ['cards', ['Sound cards', '声卡']],
  ['tone', ['Test tone', '测试音']],
  ['microphone', ['Microphone', '麦克风']],
  ['models', ['Models', '模型']],
  ['clock', ['Clock', '时钟']],
  ['platform', ['Platform', '平台']],
  ['token', ['Token', '令牌']],
]);

/** Runs the speaker's own doctor when it is shown. */
export function Doctor({ device }: { device: Device }): VNode {
  const [{ findings, error }, setOutcome] = useState<Partial<Diagnosis> & { error?: unknown }>({});
  useEffect(() => {
    request<Diagnosis>('POST', `${pathOf(device)}/doctor`).then(setOutcome, (error) => setOutcome({ error }));
  }, []);
  if (error !== undefined) return <Problem error={error} />;
  if (!findings) return <p role="status">{t('Checking. Listen for three notes…', '正在检查，请留意三声提示音…')}</p>;
  return (
    <ul class="list">
      {findings.map(({ check, status, detail, mend }) => (
        <Item
          key={check}
          title={t(...(CHECKS.get(check) ?? [check, check]))}
          about={[detail, mend].filter(Boolean).join(' → ')}
        >
          {status === 'ok' && <Badge tone="good">{t('OK', '正常')}</Badge>}
          {status === 'failed' && <Badge tone="bad">{t('Failed', '异常')}</Badge>}
          {status === 'skipped' && <Badge>{t('Skipped', '跳过')}</Badge>}
        </Item>
      ))}
    </ul>
  );
}
