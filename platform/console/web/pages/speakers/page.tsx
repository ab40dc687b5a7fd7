import { Plus, Speaker } from 'lucide';
import type { VNode } from 'preact';
import type { Agent } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { BASE, change, Refusal, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { href } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { Opener } from '../../ui/dialog.tsx';
import { Form, Input, Select, type Values } from '../../ui/form.tsx';
import { Empty, Loaded } from '../../ui/notices.tsx';
import { Page } from '../../ui/page.tsx';
import { SpeakerCard } from './card.tsx';

const LIVE_MS = 1500;
const IS_LOOPBACK = /^(127\.|localhost$|\[::1\])/.test(location.hostname);

export function SpeakersPage(): VNode {
  const devices = useApi<{ devices: Device[] }>('/devices', { everyMs: LIVE_MS });
  const agents = useApi<{ agents: Agent[] }>('/agents').data?.agents;
  const title = t('Pair a speaker', '配对音箱');
  const pair = (
    <Opener look="primary" icon={Plus} title={title} content={(close) => <PairForm agents={agents} onDone={close} />}>
      {title}
    </Opener>
  );
  return (
    <Page title={t('Speakers', '音箱')} actions={pair}>
      <Loaded from={devices}>
        {({ devices }) =>
          devices.length === 0 ? (
            <Empty icon={Speaker} title={t('No speakers yet', '还没有音箱')}>
              <p>
                {t(
                  'Switch a speaker on, or run this on a computer. It says a six-digit code. Then choose "Pair a speaker".',
                  '打开音箱，或在电脑上运行下面的命令。它会报出六位配对码，然后点“配对音箱”。',
                )}
              </p>
              <Copyable text={`linx-device run --url ${BASE}/mcp`} />
              {IS_LOOPBACK && (
                <small>
                  {t(
                    'That address works only on this machine. For others, start the platform with --host 0.0.0.0, and leave --url out.',
                    '这个地址只在本机有效。其他机器上的音箱，请用 --host 0.0.0.0 启动平台，并去掉 --url。',
                  )}
                </small>
              )}
              {agents?.[0] && (
                <a href={href('agents', agents[0].id)}>
                  {t('Or try your agent in this browser', '或先在浏览器里试试你的智能体')}
                </a>
              )}
            </Empty>
          ) : (
            <div class="grid wide">
              {devices.map((device) => (
                <SpeakerCard key={device.device_id} device={device} agents={agents ?? []} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function PairForm({ agents = [], onDone }: { agents: Agent[] | undefined; onDone(): void }): VNode {
  const pair = async (values: Values): Promise<void> => {
    if (values.text('code').normalize('NFKC').match(/\d/g)?.length !== 6) throw new Refusal('short code');
    const agent_id =
      values.text('agent') || (await change<Agent>('POST', '/agents', { name: 'Linxbox', builtins: true })).id;
    const body = { code: values.text('code'), agent_id, name: values.text('name') || undefined };
    const { name } = await change<Device>('POST', '/pairings/claim', body);
    toast(t(`${name} is paired`, `${name} 已配对`));
    onDone();
  };
  return (
    <Form verb={t('Pair', '配对')} onSubmit={pair}>
      <Input
        label={t('Code', '配对码')}
        hint={t('The six digits that the speaker says and prints', '音箱报出并打印的六位数字')}
        name="code"
        class="code"
        inputMode="numeric"
        placeholder="000000"
        required
      />
      <Input label={t('Name', '名称')} name="name" placeholder={t('Kitchen', '厨房')} maxLength={MAX_NAME} />
      {agents.length > 0 && (
        <Select label={t('Agent', '智能体')} name="agent" options={agents.map(({ id, name }) => [id, name])} />
      )}
    </Form>
  );
}
