import type { VNode } from 'preact';
import type { ModelsView } from '../../../../entries/rest/models.ts';
import type { Job } from '../../../../registry/models/apis.ts';
import { request } from '../../api.ts';
import { change, useApi } from '../../data.ts';
import { strings } from '../../preferences.ts';
import { EditForm } from '../../ui/edit-form.tsx';
import { Input } from '../../ui/fields.tsx';
import { Badge, Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';
import { type Api, ApiFields, ChatFields, ModelTest, readApi } from './model-fields.tsx';

const JOBS: Job[] = ['llm', 'asr', 'tts'];

export function Models({ admin }: { admin: boolean }): VNode {
  const found = useApi<ModelsView>('/models');
  return (
    <Loaded from={found}>
      {(models) => (
        <>
          {!admin && <p class="muted">{strings().settings.modelsSetByAdmin}</p>}
          {JOBS.map((job) => (
            <Section
              key={job}
              title={strings().settings.jobs[job].name}
              about={admin && strings().settings.jobs[job].about}
              actions={
                <Badge tone={models[job].by ? 'good' : undefined}>
                  {models[job].by ?? strings().settings.notSetUp}
                </Badge>
              }
            >
              {admin && <JobForm job={job} view={models[job]} />}
            </Section>
          ))}
        </>
      )}
    </Loaded>
  );
}

function JobForm({ job, view: { api, by_flags } }: { job: Job; view: ModelsView['llm'] }): VNode {
  const test = <ModelTest path={`/models/${job}/test`} field="api" />;
  if (by_flags)
    return (
      <>
        <small>{strings().settings.setByFlag(job, api?.url ?? '')}</small>
        {test}
      </>
    );
  return (
    <EditForm<{ api: Api }>
      saved={{ api }}
      latest={async () => ({ api: (await request<ModelsView>('GET', '/models'))[job].api })}
      draft={`model/${job}`}
      read={(values) => ({ api: readApi(values) })}
      save={(changes) => change('PUT', `/models/${job}`, changes)}
    >
      {({ api }) => (
        <>
          <ApiFields api={api}>
            {job === 'tts' && (
              <Input label={strings().settings.voice} name="voice" defaultValue={api?.voice} placeholder="alloy" />
            )}
          </ApiFields>
          {job === 'llm' && <ChatFields api={api} />}
          {test}
        </>
      )}
    </EditForm>
  );
}
