import { Gauge } from 'lucide';
import type { VNode } from 'preact';
import type { DayUsage } from '../../../../registry/models/usage.ts';
import { useApi } from '../../data.ts';
import { formatTime, number } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Empty, Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';

export function Usage(): VNode {
  const found = useApi<{ daily_tokens: number | null; days: DayUsage[] }>('/usage');
  const columns = [
    strings().settings.day,
    strings().settings.requests,
    strings().settings.tokensIn,
    strings().settings.tokensOut,
  ];
  return (
    <Loaded from={found}>
      {({ daily_tokens: cap, days }) => (
        <Section
          title={strings().settings.usageTitle}
          about={cap === null ? strings().settings.noCap : strings().settings.cap(number(cap))}
        >
          {days.length === 0 ? (
            <Empty icon={Gauge} title={strings().settings.noUsage}>
              <a href={href('settings', 'models')}>{strings().settings.noUsageHint}</a>
            </Empty>
          ) : (
            <table>
              <thead>
                <tr>
                  {columns.map((name) => (
                    <th key={name}>{name}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {days.map(({ day, requests, input_tokens, output_tokens }) => (
                  <tr key={day}>
                    <td>{formatTime(day, { month: 'short', day: 'numeric', timeZone: 'UTC' })}</td>
                    <td>{number(requests)}</td>
                    <td>{number(input_tokens)}</td>
                    <td>{number(output_tokens)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          )}
        </Section>
      )}
    </Loaded>
  );
}
