import { Wrench } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { JsonObject } from '../../../../../src/base/json.ts';
import { asksByDefault } from '../../../../../src/linx/asks-first.ts';
import type { ToolConfig, ToolSettings } from '../../../../registry/instances/tool-config.ts';
import { change, request, useApi } from '../../api.ts';
import { textOf } from '../../format.ts';
import { t } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Form, Input, TextArea, Tick, type Values } from '../../ui/form.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Pairs, pairsIn } from '../../ui/pairs.tsx';
import { argumentsOf, jsonIn } from './schema-fields.tsx';
import { TryIt } from './try-it.tsx';

export function Tools({ id }: { id: string }): VNode {
  const listed = useApi<{ tools: JsonObject[] }>(`/mcps/${id}/tools?raw=true`, { isLive: true });
  const config = useApi<ToolConfig>(`/mcps/${id}/tool-config`);
  return (
    <Loaded from={listed}>
      {({ tools }) =>
        tools.length === 0 ? (
          <Empty icon={Wrench} title={t('It offers no tools now', '它现在没有提供工具')}>
            <p>
              {t(
                'See its resources and prompts, or connect a server to it.',
                '可以看看它的资源和提示词，或为它接入服务器。',
              )}
            </p>
          </Empty>
        ) : (
          <Loaded from={config}>
            {(config) => (
              <div class="card folds">
                {tools.map((tool) => (
                  <Tool
                    key={textOf(tool.name)}
                    id={id}
                    tool={tool}
                    settings={config.tools.find(({ name }) => name === tool.name)}
                  />
                ))}
              </div>
            )}
          </Loaded>
        )
      }
    </Loaded>
  );
}

/** A row that opens. A server may have hundreds, so its forms are made only then. */
export function Fold({
  name,
  about,
  badge,
  children,
}: {
  name: unknown;
  about: unknown;
  badge?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  const [wasOpened, setOpened] = useState(false);
  return (
    <details onToggle={() => setOpened(true)}>
      <summary>
        <span class="words">
          <span>
            <code>{textOf(name)}</code> {badge}
          </span>
          <small class="clamp">{textOf(about ?? '')}</small>
        </span>
      </summary>
      {wasOpened && children}
    </details>
  );
}

function Tool({ id, tool, settings }: { id: string; tool: JsonObject; settings: ToolSettings | undefined }): VNode {
  const [name, args] = [textOf(tool.name), argumentsOf(tool.inputSchema)];
  const isRisky = asksByDefault(name, tool);
  const [isOn, asks] = [settings?.enabled !== false, settings?.confirm ?? isRisky];
  const mapping = settings?.value_mapping ?? [];
  const save = async (values: Values): Promise<void> => {
    const changed = {
      ...settings,
      name,
      enabled: values.has('enabled'),
      // Unticked, a tool that seems harmless still starts to ask if its server later calls it destructive.
      confirm: values.has('confirm') || (isRisky ? false : undefined),
      description: values.text('description') || undefined,
      required: values.list('required'),
      value_mapping: pairsIn(values, 'phrases').map(([text, json]) => {
        const old = mapping.find((entry) => (entry.content?.text ?? '') === text);
        return { ...old, content: { ...old?.content, text }, arguments: jsonIn(text, json || '{}') };
      }),
    };
    const config = await request<ToolConfig>('GET', `/mcps/${id}/tool-config`);
    await change('PUT', `/mcps/${id}/tool-config`, {
      ...config,
      tools: [...config.tools.filter((other) => other.name !== name), changed],
    });
    toast(t('Saved', '已保存'));
  };
  const badge = isOn ? (
    asks && <Badge tone="warn">{t('Asks first', '先询问')}</Badge>
  ) : (
    <Badge>{t('Off', '已关闭')}</Badge>
  );
  return (
    <Fold name={name} about={settings?.description || tool.description} badge={badge}>
      <div class="columns top">
        <div class="stack">
          <h2>{t('Try it', '试一试')}</h2>
          <small>
            {t('It really runs, but no speaker plays the result.', '工具会真正执行，但结果不会在音箱上播放。')}
          </small>
          <TryIt
            of={args}
            verb={t('Run', '运行')}
            run={(given) => request('POST', `/mcps/${id}/toolcall`, { name, arguments: given })}
          />
        </div>
        <div class="stack">
          <h2>{t('Tool config', '工具配置')}</h2>
          <Form look="plain" onSubmit={save}>
            <Tick name="enabled" label={t('Agents may use it', '允许智能体使用')} defaultChecked={isOn} />
            <Tick name="confirm" label={t('Ask me before each use', '每次使用前先问我')} defaultChecked={asks} />
            <TextArea
              name="description"
              label={t('What the model is told of it', '给模型看的说明')}
              placeholder={textOf(tool.description ?? '')}
              defaultValue={settings?.description ?? ''}
            />
            <Input
              name="required"
              label={t('More required arguments', '额外的必填参数')}
              hint={t('With commas between', '用逗号分隔')}
              defaultValue={settings?.required?.join(', ')}
            />
            <Pairs
              name="phrases"
              legend={t('Phrases', '口令')}
              hint={t(
                "Saying one runs the tool, with no model. The first one's arguments are also the defaults.",
                '说出口令即可运行工具，不经过模型。第一条的参数同时是默认值。',
              )}
              columns={[t('Phrase', '口令'), t('Arguments, in JSON', '参数（JSON）')]}
              initial={mapping.map((entry) => [entry.content?.text ?? '', JSON.stringify(entry.arguments ?? {})])}
            />
          </Form>
        </div>
      </div>
    </Fold>
  );
}
