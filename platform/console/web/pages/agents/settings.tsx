import type { VNode } from 'preact';
import { LANGUAGES, type Language } from '../../../../../src/language/languages.ts';
import type { ModelsView } from '../../../../entries/rest/models.ts';
import type { Agent, AgentToken } from '../../../../registry/agents/agents.ts';
import type { Device } from '../../../../registry/devices/devices.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { dateAndTime } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { go } from '../../router.ts';
import { ConfirmButton, naming } from '../../ui/dialog.tsx';
import { EditForm } from '../../ui/edit-form.tsx';
import { Checkbox, Input, NameInput, Select, TextArea } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';
import type { Values } from '../../ui/values.ts';
import { type Api, ApiFields, ChatFields, ModelTest, readApi } from '../settings/model-fields.tsx';
import { checkTown } from './home-town.ts';

type Fields = Pick<Agent, 'name' | 'role_prompt' | 'home' | 'confirm' | 'transcripts' | 'voice'> & { llm: Api };

function read(values: Values): Fields {
  return {
    name: values.text('name'),
    role_prompt: values.text('role_prompt'),
    home: values.text('home'),
    confirm: values.has('confirm'),
    transcripts: values.has('transcripts'),
    llm: readApi(values),
    voice: Object.fromEntries(LANGUAGES.map((code) => [code, values.text(`voice.${code}`)])) as Fields['voice'],
  };
}

export function AgentSettings({ agent }: { agent: Agent }): VNode {
  const [say, path] = [strings().agents, `/agents/${agent.id}`];
  const models = useApi<ModelsView>('/models');
  const save = async (changes: Partial<Fields>): Promise<string | undefined> => {
    const words = await checkTown(changes.home);
    await change('PUT', path, changes);
    return words;
  };
  const obstacle = async (): Promise<string> => {
    const { devices } = await request<{ devices: Device[] }>('GET', '/devices');
    return naming(
      say.hasSpeakers,
      devices.filter(({ agent_id }) => agent_id === agent.id),
    );
  };
  const affected = async (): Promise<string[]> => {
    const { tokens } = await request<{ tokens: AgentToken[] }>('GET', `${path}/tokens`);
    return [
      naming(
        say.cutsOffClients,
        tokens.map(({ name, created_at }) => name || say.tokenOf(dateAndTime(created_at))),
      ),
    ];
  };
  return (
    <Loaded from={models}>
      {(models) => (
        <>
          <EditForm<Fields> saved={agent} latest={() => request('GET', path)} draft={path} {...{ read, save }}>
            {(shown) => (
              <>
                <Section title={say.character}>
                  <div class="columns">
                    <NameInput defaultValue={shown.name} />
                    <Input
                      label={strings().common.homeCity}
                      name="home"
                      defaultValue={shown.home}
                      placeholder={say.homePlaceholder}
                    />
                  </div>
                  <TextArea
                    label={say.rolePrompt}
                    name="role_prompt"
                    rows={4}
                    defaultValue={shown.role_prompt}
                    placeholder={say.rolePlaceholder}
                  />
                  <div class="columns">
                    {LANGUAGES.toSorted().map((code) => (
                      <VoiceField key={code} language={code} chosen={shown.voice[code]} tts={models.tts} />
                    ))}
                  </div>
                  <Checkbox name="confirm" label={say.confirmAll} defaultChecked={shown.confirm} />
                  <Checkbox name="transcripts" label={say.keepTranscripts} defaultChecked={shown.transcripts} />
                </Section>
                <Section
                  title={say.ownModel}
                  about={models.llm.by ? say.ownModelAbout(models.llm.by) : say.noModelAbout}
                >
                  <ApiFields api={shown.llm} />
                  <ChatFields api={shown.llm} />
                  <ModelTest path={`${path}/model/test`} field="llm" />
                </Section>
              </>
            )}
          </EditForm>
          <div class="foot">
            <ConfirmButton
              look="danger"
              question={strings().common.deleteQuestion(agent.name)}
              warning={say.deleteWarning}
              {...{ obstacle, affected }}
              verb={strings().common.delete}
              onConfirm={() => request('DELETE', path).then(() => go('agents'))}
            >
              {say.deleteAgent}
            </ConfirmButton>
          </div>
        </>
      )}
    </Loaded>
  );
}

function VoiceField({ language, chosen, tts }: { language: Language; chosen: string; tts: ModelsView['tts'] }): VNode {
  const languageName = new Intl.DisplayNames(strings().locale, { type: 'language' }).of(language);
  const label = strings().agents.voiceIn(languageName ?? language);
  const [name, usual] = [`voice.${language}`, strings().agents.defaultVoice];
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
