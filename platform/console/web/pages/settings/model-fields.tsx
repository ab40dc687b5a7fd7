import type { VNode } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { isObject, parseJson } from '../../../../../src/base/json.ts';
import type { ModelsView, Trial } from '../../../../entries/rest/models.ts';
import type { ApiConfig } from '../../../../registry/models/apis.ts';
import { ApiError, request } from '../../api.ts';
import { duration } from '../../format.ts';
import { language, strings } from '../../preferences.ts';
import { Button } from '../../ui/button.tsx';
import { Input, TextArea } from '../../ui/fields.tsx';
import { FormContext } from '../../ui/form.tsx';
import { Badge, ErrorNotice } from '../../ui/notices.tsx';
import { Values } from '../../ui/values.ts';

/** An API as the platform tells it, or as it was typed. Null if there is none. */
export type Api = (ApiConfig & Partial<NonNullable<ModelsView['llm']['api']>>) | null;

export function ApiFields({ api, children }: { api: Api; children?: VNode | false }): VNode {
  return (
    <div class="filters api">
      <Input
        label={strings().settings.apiUrl}
        name="url"
        inputMode="url"
        defaultValue={api?.url}
        placeholder="https://…/v1"
      />
      <Input label={strings().settings.model} name="model" defaultValue={api?.model} />
      <Input
        label={strings().settings.key}
        name="key"
        type="password"
        autocomplete="new-password"
        defaultValue={api?.key}
        placeholder={api?.has_key ? strings().settings.keySaved : strings().settings.keyOptional}
      />
      {children}
    </div>
  );
}

/** What only a chat model has. */
export function ChatFields({ api }: { api: Api }): VNode {
  const say = strings().settings;
  return (
    <details>
      <summary>{say.moreOptions}</summary>
      <div class="stack">
        <Input
          label={say.context}
          hint={say.contextHint}
          name="context_tokens"
          type="number"
          min={2048}
          placeholder="4096"
          defaultValue={api?.context_tokens}
        />
        <TextArea
          label={say.extraBody}
          hint={say.extraBodyHint}
          name="extra_body"
          rows={2}
          placeholder={'{"temperature": 0.3}'}
          defaultValue={api?.extra_body && JSON.stringify(api.extra_body)}
        />
      </div>
    </details>
  );
}

/** Reads `ApiFields` and `ChatFields` from a form. Gives null when they are blank. */
export function readApi(values: Values): Api {
  const [url, model] = [values.text('url'), values.text('model')];
  // A Wyoming server needs no model's name.
  if (!url !== !model && !/^tcp:/i.test(url)) throw new ApiError('half_a_model', '', { field: url ? 'model' : 'url' });
  const extra_body = values.text('extra_body') ? (parseJson(values.text('extra_body')) ?? null) : undefined;
  if (extra_body !== undefined && !isObject(extra_body))
    throw new ApiError('no_json_object', '', { field: 'extra_body' });
  const context_tokens = Number(values.text('context_tokens')) || undefined;
  return url
    ? {
        url,
        model,
        key: values.text('key') || undefined,
        voice: values.text('voice') || undefined,
        context_tokens,
        extra_body,
      }
    : null;
}

/** Tries what the form around it holds, saved or not, as the body's `field`. With none typed, the platform's is tried. */
export function ModelTest({ path, field }: { path: string; field: 'api' | 'llm' }): VNode {
  const [say, { form }] = [strings().settings, useContext(FormContext)];
  const [{ trial, error, isRunning }, setOutcome] = useState<{ trial?: Trial; error?: unknown; isRunning?: boolean }>(
    {},
  );
  const running = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  const test = async (): Promise<void> => {
    running.current = new AbortController();
    const { signal } = running.current;
    setOutcome({ isRunning: true });
    try {
      const typed = form?.current ? readApi(new Values(form.current)) : undefined;
      if (typed === null && field === 'llm') throw new ApiError('nothing_to_test');
      const trial = await request<Trial>(
        'POST',
        path,
        { language: language(), [field]: typed ?? undefined },
        { signal },
      );
      setOutcome({ trial });
      if (trial.speech) new Audio(`data:${trial.speech.mime_type};base64,${trial.speech.audio}`).play().catch(() => {});
    } catch (error) {
      setOutcome(signal.aborted ? {} : { error });
    }
  };
  return (
    <>
      <div class="row">
        <Button onPress={() => void (isRunning ? running.current?.abort() : test())}>
          {isRunning ? say.cancelTest : say.test}
        </Button>
        <span role="status" class="words">
          {isRunning && <small>{say.testing}</small>}
          {trial && (
            <span>
              <Badge tone={trial.called === null ? 'warn' : 'good'}>
                {say.testPassed(duration(trial.duration_ms))}
              </Badge>{' '}
              {trial.text}
            </span>
          )}
          {trial?.called !== undefined && (
            <small>{trial.called ? say.calledTool(trial.called) : say.calledNoTool}</small>
          )}
        </span>
      </div>
      {error !== undefined && <ErrorNotice error={error} />}
    </>
  );
}
