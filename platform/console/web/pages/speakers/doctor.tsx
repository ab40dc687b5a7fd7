import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Diagnosis } from '../../../../../src/linx/doctor.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { request } from '../../api.ts';
import { lookUp } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Badge, ErrorNotice, Original } from '../../ui/notices.tsx';
import { Item } from '../../ui/page.tsx';
import { pathOf } from './funcs.ts';

/** Runs the speaker's own doctor when it is shown. */
export function Doctor({ device }: { device: Device }): VNode {
  const say = strings().speakers;
  const [{ findings, error }, setOutcome] = useState<Partial<Diagnosis> & { error?: unknown }>({});
  useEffect(() => {
    request<Diagnosis>('POST', `${pathOf(device)}/doctor`).then(setOutcome, (error) => setOutcome({ error }));
  }, []);
  if (error !== undefined) return <ErrorNotice error={error} />;
  if (!findings) return <p role="status">{say.checking}</p>;
  return (
    <ul class="list">
      {findings.map(({ check, status, detail, mend }) => (
        <Item
          key={check}
          title={lookUp(say.checks, check) ?? check}
          about={
            <>
              {status === 'failed' && lookUp(say.checkFixes, check)}
              <Original text={[detail, mend].filter(Boolean).join(' → ')} />
            </>
          }
        >
          {status === 'ok' && <Badge tone="good">{say.checkOk}</Badge>}
          {status === 'failed' && <Badge tone="bad">{say.checkFailed}</Badge>}
          {status === 'skipped' && <Badge>{say.checkSkipped}</Badge>}
        </Item>
      ))}
    </ul>
  );
}
