import { Wrench } from 'lucide';
import type { VNode } from 'preact';
import type { JsonObject } from '../../../../../src/base/json.ts';
import { asksByDefault } from '../../../../../src/linx/asks-first.ts';
import type { ToolConfig, ToolSettings } from '../../../../registry/instances/tool-config.ts';
import { change, request, useApi } from '../../api.ts';
import { textOf } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Collapsible } from '../../ui/collapsible.tsx';
import { Checkbox, Form, Input, TextArea, type Values } from '../../ui/form.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Pairs, readPairs } from '../../ui/pairs.tsx';
import { argumentsOf, readJson } from './schema-fields.tsx';
import { TryIt } from './try-it.tsx';

export function Tools({ id }: { id: string }): VNode {
  const listed = useApi<{ tools: JsonObject[] }>(`/mcps/${id}/tools?raw=true`, { ignoresChanges: true });
  const config = useApi<ToolConfig>(`/mcps/${id}/tool-config`);
  return (
    <Loaded from={listed}>
      {({ tools }) =>
        tools.length === 0 ? (
          <Empty icon={Wrench} title={strings().tools.empty}>
            <p>{strings().tools.emptyHint}</p>
          </Empty>
        ) : (
          <Loaded from={config}>
            {(config) => (
              <div class="card collapsibles">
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
      value_mapping: readPairs(values, 'phrases').map(([text, json]) => {
        const old = mapping.find((entry) => (entry.content?.text ?? '') === text);
        return { ...old, content: { ...old?.content, text }, arguments: readJson(text, json || '{}') };
      }),
    };
    const config = await request<ToolConfig>('GET', `/mcps/${id}/tool-config`);
    await change('PUT', `/mcps/${id}/tool-config`, {
      ...config,
      tools: [...config.tools.filter((other) => other.name !== name), changed],
    });
    toast(strings().common.saved);
  };
  const badge = isOn ? (
    asks && <Badge tone="warn">{strings().common.asksFirst}</Badge>
  ) : (
    <Badge>{strings().tools.off}</Badge>
  );
  return (
    <Collapsible name={name} about={settings?.description || tool.description} badge={badge}>
      <div class="columns top">
        <div class="stack">
          <h2>{strings().tools.tryIt}</h2>
          <small>{strings().tools.tryItAbout}</small>
          <TryIt
            of={args}
            verb={strings().tools.run}
            run={(given) => request('POST', `/mcps/${id}/toolcall`, { name, arguments: given })}
          />
        </div>
        <div class="stack">
          <h2>{strings().tools.config}</h2>
          <Form look="plain" onSubmit={save}>
            <Checkbox name="enabled" label={strings().tools.enabled} defaultChecked={isOn} />
            <Checkbox name="confirm" label={strings().tools.confirm} defaultChecked={asks} />
            <TextArea
              name="description"
              label={strings().tools.description}
              placeholder={textOf(tool.description ?? '')}
              defaultValue={settings?.description ?? ''}
            />
            <Input
              name="required"
              label={strings().tools.required}
              hint={strings().tools.requiredHint}
              defaultValue={settings?.required?.join(', ')}
            />
            <Pairs
              name="phrases"
              legend={strings().tools.phrases}
              hint={strings().tools.phrasesHint}
              columns={[strings().tools.phrase, strings().tools.phraseArguments]}
              initial={mapping.map((entry) => [entry.content?.text ?? '', JSON.stringify(entry.arguments ?? {})])}
            />
          </Form>
        </div>
      </div>
    </Collapsible>
  );
}
