import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ModelsView, Trial } from '../../../../entries/rest/models.ts';
import type { Job, ModelConfig } from '../../../../registry/models/apis.ts';
import { change, Refusal, request, useApi } from '../../api.ts';
import { duration } from '../../format.ts';
import { language, t } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { Form, Input, type Values } from '../../ui/form.tsx';
import { Badge, Loaded, Problem } from '../../ui/notices.tsx';
import { Section } from '../../ui/page.tsx';

type Words = [en: string, zh: string];

const JOBS: [job: Job, name: Words, about: Words][] = [
  [
    'llm',
    ['Chat', '对话模型'],
    [
      'Any OpenAI-compatible API, such as Ollama or DeepSeek. With none, only commands work.',
      '任何兼容 OpenAI 的接口，如 Ollama、DeepSeek。不设置时只能执行指令。',
    ],
  ],
  [
    'asr',
    ['Speech recognition', '语音识别'],
    [
      'Set an API, or to work offline, run "linx-platform models pull" on the server.',
      '可以设置接口；要离线使用，请在服务器上运行 linx-platform models pull。',
    ],
  ],
  [
    'tts',
    ['Voice', '语音合成'],
    [
      'Set an API, or for offline voices better than espeak, run "linx-platform models pull".',
      '可以设置接口；想要比 espeak 更好的离线声音，请运行 linx-platform models pull。',
    ],
  ],
];

export function Models({ admin }: { admin: boolean }): VNode {
  const found = useApi<ModelsView>('/models');
  return (
    <Loaded from={found}>
      {(models) => (
        <>
          {!admin && (
            <p class="muted">
              {t(
                'An admin sets these. Each of your agents may have its own chat model.',
                '这些由管理员设置。你的每个智能体都可以另设自己的对话模型。',
              )}
            </p>
          )}
          {JOBS.map(([job, name, about]) => (
            <Section
              key={job}
              title={t(...name)}
              about={admin && t(...about)}
              actions={
                <Badge tone={models[job].by ? 'good' : undefined}>{models[job].by ?? t('Not set up', '未设置')}</Badge>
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
    const given = apiIn(values);
    const saved = await change<ModelsView>('PUT', `/models/${job}`, {
      api: given && { ...given, voice: values.text('voice') || undefined },
    });
    toast(t('Saved', '已保存'));
    if (saved[job].by) await test();
    else setOutcome({});
  };
  const tester = (
    <Button disabled={!by} onPress={test}>
      {t('Test', '测试')}
    </Button>
  );
  const { trial, error } = outcome;
  return (
    <>
      {by_flags ? (
        <div class="row">
          {tester}
          <small>
            {t(
              `Set by --${job}-url to ${api?.url}. Remove that flag to change it here.`,
              `已由 --${job}-url 设为 ${api?.url}。去掉该参数后才能在这里修改。`,
            )}
          </small>
        </div>
      ) : (
        <Form look="plain" verb={t('Save and test', '保存并测试')} onSubmit={save} more={tester}>
          <ApiFields api={api}>
            {job === 'tts' && (
              <Input label={t('Voice', '声音')} name="voice" defaultValue={api?.voice} placeholder="alloy" />
            )}
          </ApiFields>
        </Form>
      )}
      {error !== undefined && <Problem error={error} />}
      <div role="status" class="result">
        {trial && (
          <p>
            <Badge tone="good">
              {t(`It works, in ${duration(trial.duration_ms)}`, `正常，耗时 ${duration(trial.duration_ms)}`)}
            </Badge>{' '}
            {trial.text}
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
        label={t('API URL', '接口网址')}
        name="url"
        type="url"
        defaultValue={api?.url}
        placeholder="https://…/v1"
      />
      <Input label={t('Model', '模型')} name="model" defaultValue={api?.model} />
      <Input
        label={t('Key', '密钥')}
        name="key"
        type="password"
        autocomplete="new-password"
        placeholder={
          api?.has_key ? t('Saved, for this URL only', '已保存，仅用于这个网址') : t('If it needs one', '如果需要')
        }
      />
      {children}
    </div>
  );
}

/** Null when the fields are blank. */
export function apiIn(values: Values): ModelConfig | null {
  const [url, model] = [values.text('url'), values.text('model')];
  if (!url !== !model) throw new Refusal('half a model');
  return url ? { url, model, key: values.text('key') || undefined } : null;
}
