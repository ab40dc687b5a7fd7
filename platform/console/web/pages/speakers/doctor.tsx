import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Diagnosis } from '../../../../../src/linx/doctor.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { request } from '../../api.ts';
import { lookUp } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Badge, ErrorNotice } from '../../ui/notices.tsx';
import { Item } from '../../ui/page.tsx';
import { pathOf } from './funcs.ts';

/** Runs the speaker's own doctor when it is shown. */
export function Doctor({ device }: { device: Device }): VNode {
  const [{ findings, error }, setOutcome] = useState<Partial<Diagnosis> & { error?: unknown }>({});
  useEffect(() => {
    request<Diagnosis>('POST', `${pathOf(device)}/doctor`).then(setOutcome, (error) => setOutcome({ error }));
  }, []);
  if (error !== undefined) return <ErrorNotice error={error} />;
  if (!findings) return <p role="status">{strings().speakers.checking}</p>;
  return (
    <ul class="list">
      {findings.map(({ check, status, detail, mend }) => (
        <Item
          key={check}
          title={lookUp(strings().speakers.checks, check) ?? check}
          about={[detail, mend].filter(Boolean).join(' → ')}
        >
          {status === 'ok' && <Badge tone="good">{strings().speakers.checkOk}</Badge>}
          {status === 'failed' && <Badge tone="bad">{strings().speakers.checkFailed}</Badge>}
          {status === 'skipped' && <Badge>{strings().speakers.checkSkipped}</Badge>}
        </Item>
      ))}
    </ul>
  );
}
