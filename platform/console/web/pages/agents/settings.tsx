import type { VNode } from 'preact';
import type { Language } from '../../../../../src/language/languages.ts';
import type { ModelsView } from '../../../../entries/rest/models.ts';
import type { Agent } from '../../../../registry/agents/agents.ts';
import { change, request, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { t } from '../../preferences.ts';
import { go } from '../../router.ts';
import { toast } from '../../signals.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { Form, Input, Select, TextArea, Tick, type Values } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';
import { ApiFields, apiIn } from '../settings/models.tsx';

export function AgentSettings({ agent }: { agent: Agent }): VNode {
  const { id, name, llm } = agent;
  const models = useApi<ModelsView>('/models');
  const save = async (values: Values): Promise<void> => {
    await change('PUT', `/agents/${id}`, {
      name: values.text('name'),
      role_prompt: values.text('role'),
      home: values.text('home'),
      confirm: values.has('confirm'),
      transcripts: values.has('transcripts'),
      llm: apiIn(values),
      voice: { en: values.text('voice.en'), zh: values.text('voice.zh') },
    });
    toast(t('Saved', '已保存'));
  };
  const removal = (
    <Confirm
      look="danger"
      question={t(`Delete ${name}?`, `删除 ${name}？`)}
      warning={t(
        'Its MCP clients lose their access. Your services stay.',
        '它的 MCP 客户端将无法再访问，你的服务不受影响。',
      )}
      verb={t('Delete', '删除')}
      onConfirm={() => request('DELETE', `/agents/${id}`).then(() => go('agents'))}
    >
      {t('Delete the agent', '删除智能体')}
    </Confirm>
  );
  return (
    <Loaded from={models}>
      {(models) => (
        <>
          <Form onSubmit={save}>
            <Section title={t('Character', '人设')}>
              <div class="columns">
                <Input label={t('Name', '名称')} name="name" defaultValue={name} maxLength={MAX_NAME} required />
                <Input
                  label={t('Home city', '所在城市')}
                  name="home"
                  defaultValue={agent.home}
                  placeholder={t('For the weather', '用于查天气')}
                />
              </div>
              <TextArea
                label={t('Role prompt', '角色提示词')}
                name="role"
                rows={4}
                defaultValue={agent.role_prompt}
                placeholder={t('You are a cheerful cook who answers briefly.', '你是一位开朗的厨师，回答简短。')}
              />
              <div class="columns">
                <VoiceField label={t('English voice', '英文声音')} language="en" agent={agent} tts={models.tts} />
                <VoiceField label={t('Chinese voice', '中文声音')} language="zh" agent={agent} tts={models.tts} />
              </div>
              <Tick
                name="confirm"
                label={t('Ask me before every tool', '每次使用工具前都先问我')}
                defaultChecked={agent.confirm}
              />
              <Tick
                name="transcripts"
                label={t('Keep its conversations', '保存对话记录')}
                defaultChecked={agent.transcripts}
              />
            </Section>
            <Section
              title={t('Its own model', '专用模型')}
              about={
                models.llm.by
                  ? t(`Leave it blank to use the platform's, ${models.llm.by}.`, `留空则使用平台的 ${models.llm.by}。`)
                  : t(
                      'With none, it understands commands but does not chat.',
                      '不设置模型时，它能听懂指令，但不能闲聊。',
                    )
              }
            >
              <ApiFields api={llm} />
            </Section>
          </Form>
          <div class="foot">{removal}</div>
        </>
      )}
    </Loaded>
  );
}

function VoiceField({
  label,
  language,
  agent,
  tts,
}: {
  label: string;
  language: Language;
  agent: Agent;
  tts: ModelsView['tts'];
}): VNode {
  const [name, chosen, usual] = [`voice.${language}`, agent.voice[language], t("The platform's", '平台默认')];
  if (tts.is_api)
    return (
      <Input
        label={label}
        name={name}
        defaultValue={chosen}
        placeholder={usual}
        hint={t(`A voice of ${tts.by}`, `${tts.by} 的声音名称`)}
      />
    );
  const voices = [...new Set([...tts.voices[language], chosen])].filter(Boolean);
  return (
    <Select
      label={label}
      name={name}
      initial={chosen}
      options={[['', usual], ...voices.map((voice): [string, string] => [voice, voice])]}
    />
  );
}
