import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isObject, parseJson } from '../../../../../src/base/json.ts';
import type { ModelsView, Trial } from '../../../../entries/rest/models.ts';
import type { Job, ModelConfig } from '../../../../registry/models/apis.ts';
import { ApiError, change, request, useApi } from '../../api.ts';
import { duration } from '../../format.ts';
import { language, strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { Form, Input, TextArea, type Values } from '../../ui/form.tsx';
import { Badge, ErrorNotice, Loaded } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';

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

function JobForm({ job, view: { by, api, by_flags } }: { job: Job; view: ModelsView['llm'] }): VNode {
  const [outcome, setOutcome] = useState<{ trial?: Trial; error?: unknown }>({});
  const test = async (): Promise<void> => {
    setOutcome({});
    try {
      const trial = await request<Trial>('POST', `/models/${job}/test`, { language: language() });
      setOutcome({ trial });
      if (trial.speech) new Audio(`data:${trial.speech.mime_type};base64,${trial.speech.audio}`).play().catch(() => {});
    } catch (error) {
      setOutcome({ error });
    }
  };
  const save = async (values: Values): Promise<void> => {
    const given = readApi(values);
    const saved = await change<ModelsView>('PUT', `/models/${job}`, {
      api: given && { ...given, voice: values.text('voice') || undefined },
    });
    toast(strings().common.saved);
    if (saved[job].by) await test();
    else setOutcome({});
  };
  const tester = (
    <Button disabled={!by} onPress={test}>
      {strings().settings.test}
    </Button>
  );
  const { trial, error } = outcome;
  return (
    <>
      {by_flags ? (
        <div class="row">
          {tester}
          <small>{strings().settings.setByFlag(job, api?.url ?? '')}</small>
        </div>
      ) : (
        <Form look="plain" verb={strings().common.saveAndTest} onSubmit={save} more={tester}>
          <ApiFields api={api}>
            {job === 'tts' && (
              <Input label={strings().settings.voice} name="voice" defaultValue={api?.voice} placeholder="alloy" />
            )}
          </ApiFields>
          {job === 'llm' && <ChatFields api={api} />}
        </Form>
      )}
      {error !== undefined && <ErrorNotice error={error} />}
      <div role="status" class="result">
        {trial && (
          <p>
            <Badge tone="good">{strings().settings.testPassed(duration(trial.duration_ms))}</Badge> {trial.text}
          </p>
        )}
      </div>
    </>
  );
}

export function ApiFields({ api, children }: { api: ModelsView['llm']['api']; children?: VNode | false }): VNode {
  return (
    <div class="filters api">
      <Input
        label={strings().settings.apiUrl}
        name="url"
        type="url"
        defaultValue={api?.url}
        placeholder="https://…/v1"
      />
      <Input label={strings().settings.model} name="model" defaultValue={api?.model} />
      <Input
        label={strings().settings.key}
        name="key"
        type="password"
        autocomplete="new-password"
        placeholder={api?.has_key ? strings().settings.keySaved : strings().settings.keyOptional}
      />
      {children}
    </div>
  );
}

/** What only a chat model has. */
export function ChatFields({ api }: { api: ModelsView['llm']['api'] }): VNode {
  const say = strings().settings;
  return (
    <details>
      <summary>{say.moreOptions}</summary>
      <div class="stack">
        <Input
          label={say.context}
          hint={say.contextHint}
          name="context"
          type="number"
          min={2048}
          placeholder="4096"
          defaultValue={api?.context_tokens}
        />
        <TextArea
          label={say.extraBody}
          hint={say.extraBodyHint}
          name="extra"
          rows={2}
          placeholder={'{"temperature": 0.3}'}
          defaultValue={api?.extra_body && JSON.stringify(api.extra_body)}
        />
      </div>
    </details>
  );
}

/** Reads `ApiFields` and `ChatFields` from a form. Gives null when they are blank. */
export function readApi(values: Values): ModelConfig | null {
  const [url, model] = [values.text('url'), values.text('model')];
  // A Wyoming server needs no model's name.
  if (!url !== !model && !/^tcp:/i.test(url)) throw new ApiError('half a model');
  const extra_body = values.text('extra') ? (parseJson(values.text('extra')) ?? null) : undefined;
  if (extra_body !== undefined && !isObject(extra_body)) throw new ApiError('no JSON object');
  const context_tokens = Number(values.text('context')) || undefined;
  return url ? { url, model, key: values.text('key') || undefined, context_tokens, extra_body } : null;
}
