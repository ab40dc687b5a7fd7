import type { VNode } from 'preact';
import { LANGUAGES, type Language } from '../../../../../src/language/languages.ts';
import type { ModelsView } from '../../../../entries/rest/models.ts';
import type { Agent } from '../../../../registry/agents/agents.ts';
import { change, request, useApi } from '../../api.ts';
import { MAX_NAME } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { go } from '../../router.ts';
import { toast } from '../../signals.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Checkbox, Form, Input, Select, TextArea, type Values } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';
import { ApiFields, ChatFields, readApi } from '../settings/models.tsx';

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
      llm: readApi(values),
      voice: Object.fromEntries(LANGUAGES.map((code) => [code, values.text(`voice.${code}`)])),
    });
    toast(strings().common.saved);
  };
  const removal = (
    <ConfirmButton
      look="danger"
      question={strings().common.deleteQuestion(name)}
      warning={strings().agents.deleteWarning}
      verb={strings().common.delete}
      onConfirm={() => request('DELETE', `/agents/${id}`).then(() => go('agents'))}
    >
      {strings().agents.deleteAgent}
    </ConfirmButton>
  );
  return (
    <Loaded from={models}>
      {(models) => (
        <>
          <Form onSubmit={save}>
            <Section title={strings().agents.character}>
              <div class="columns">
                <Input label={strings().common.name} name="name" defaultValue={name} maxLength={MAX_NAME} required />
                <Input
                  label={strings().common.homeCity}
                  name="home"
                  defaultValue={agent.home}
                  placeholder={strings().agents.homePlaceholder}
                />
              </div>
              <TextArea
                label={strings().agents.rolePrompt}
                name="role"
                rows={4}
                defaultValue={agent.role_prompt}
                placeholder={strings().agents.rolePlaceholder}
              />
              <div class="columns">
                {LANGUAGES.toSorted().map((code) => (
                  <VoiceField key={code} language={code} agent={agent} tts={models.tts} />
                ))}
              </div>
              <Checkbox name="confirm" label={strings().agents.confirmAll} defaultChecked={agent.confirm} />
              <Checkbox
                name="transcripts"
                label={strings().agents.keepTranscripts}
                defaultChecked={agent.transcripts}
              />
            </Section>
            <Section
              title={strings().agents.ownModel}
              about={models.llm.by ? strings().agents.ownModelAbout(models.llm.by) : strings().agents.noModelAbout}
            >
              <ApiFields api={llm} />
              <ChatFields api={llm} />
            </Section>
          </Form>
          <div class="foot">{removal}</div>
        </>
      )}
    </Loaded>
  );
}

function VoiceField({ language, agent, tts }: { language: Language; agent: Agent; tts: ModelsView['tts'] }): VNode {
  const languageName = new Intl.DisplayNames(strings().locale, { type: 'language' }).of(language);
  const label = strings().agents.voiceIn(languageName ?? language);
  const [name, chosen, usual] = [`voice.${language}`, agent.voice[language], strings().agents.defaultVoice];
  if (tts.is_api)
    return (
      <Input
        label={label}
        name={name}
        defaultValue={chosen}
        placeholder={usual}
        hint={strings().agents.voiceHint(tts.by ?? '')}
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
