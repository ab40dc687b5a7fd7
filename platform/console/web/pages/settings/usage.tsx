import { Gauge } from 'lucide';
import type { VNode } from 'preact';
import type { DayUsage } from '../../../../registry/models/usage.ts';
import { useApi } from '../../api.ts';
import { formatTime, number } from '../../format.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Empty, Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';

export function Usage(): VNode {
  const found = useApi<{ daily_tokens: number | null; days: DayUsage[] }>('/usage');
  const columns = [
    t('Day (UTC)', '日期（UTC）'),
    t('Requests', '请求数'),
    t('Tokens in', '输入 token'),
    t('Tokens out', '输出 token'),
  ];
  return (
    <Loaded from={found}>
      {({ daily_tokens: cap, days }) => (
        <Section
          title={t('Your use of chat models', '你的模型用量')}
          about={
            cap === null
              ? t('You have no daily cap.', '你没有每日上限。')
              : t(`Your cap is ${number(cap)} tokens a day.`, `你的上限是每天 ${number(cap)} 个 token。`)
          }
        >
          {days.length === 0 ? (
            <Empty icon={Gauge} title={t('No model has been used yet', '还没有使用过模型')}>
              <a href={href('settings', 'models')}>
                {t('Set up a chat model, then talk to an agent', '设置对话模型后，和智能体聊聊')}
              </a>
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
