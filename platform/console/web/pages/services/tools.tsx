import { Wrench } from 'lucide';
import type { VNode } from 'preact';
import { isObject, type JsonObject } from '../../../../../src/base/json.ts';
import { asksByDefault } from '../../../../../src/linx/asks-first.ts';
import type { ToolConfig, ToolSettings } from '../../../../registry/instances/tool-config.ts';
import { ApiError, request } from '../../api.ts';
import { useApi } from '../../data.ts';
import { textOf } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Collapsible } from '../../ui/collapsible.tsx';
import { EditForm } from '../../ui/edit-form.tsx';
import { Checkbox, Input, TextArea } from '../../ui/fields.tsx';
import { Badge, Empty, Loaded } from '../../ui/notices.tsx';
import { Pairs, readPairs } from '../../ui/pairs.tsx';
import type { Values } from '../../ui/values.ts';
import { aboutTool, type Listing } from '../store/listing.tsx';
import { argumentsOf, readJson } from './schema-fields.tsx';
import { changeToolSettings, settingsIn, toolSettings } from './tool-settings.ts';
import { TryIt } from './try-it.tsx';

export function Tools({ of }: { of: Listing }): VNode {
  const { id } = of;
  const listed = useApi<{ tools: JsonObject[] }>(`/mcps/${id}/tools?raw=true`, { isCostly: true });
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
                  <Tool key={textOf(tool.name)} of={of} tool={tool} settings={settingsIn(config, textOf(tool.name))} />
                ))}
              </div>
            )}
          </Loaded>
        )
      }
    </Loaded>
  );
}

interface Fields {
  enabled: boolean;
  confirm: boolean;
  description: string;
  required: string[];
  /** Each phrase, and its arguments as JSON. */
  value_mapping: [string, string][];
}

function read(values: Values): Fields {
  return {
    enabled: values.has('enabled'),
    confirm: values.has('confirm'),
    description: values.text('description'),
    required: values.list('required'),
    value_mapping: readPairs(values, 'value_mapping'),
  };
}

function Tool({ of, tool, settings }: { of: Listing; tool: JsonObject; settings: ToolSettings }): VNode {
  const [name, args] = [textOf(tool.name), argumentsOf(tool.inputSchema)];
  const { id } = of;
  const isRisky = asksByDefault(name, tool);
  const fieldsOf = ({ enabled, confirm, description, required, value_mapping }: ToolSettings): Fields => ({
    enabled: enabled !== false,
    confirm: confirm ?? isRisky,
    description: description ?? '',
    required: required ?? [],
    value_mapping: (value_mapping ?? []).map((entry) => [
      entry.content?.text ?? '',
      JSON.stringify(entry.arguments ?? {}),
    ]),
  });
  const { enabled: isOn, confirm: asks } = fieldsOf(settings);
  const save = ({ confirm, value_mapping, ...changes }: Partial<Fields>): Promise<void> =>
    changeToolSettings(id, name, (now) => ({
      ...changes,
      // Unticked, a tool that seems harmless still starts to ask if its server later calls it destructive.
      ...(confirm !== undefined && { confirm: confirm || (isRisky ? false : undefined) }),
      ...(value_mapping && {
        value_mapping: value_mapping.map(([text, json]) => {
          const old = now.value_mapping?.find((entry) => (entry.content?.text ?? '') === text);
          const given = readJson('value_mapping', json || '{}');
          if (!isObject(given)) throw new ApiError('invalid_json', '', { field: 'value_mapping' });
          return { ...old, content: { ...old?.content, text }, arguments: given };
        }),
      }),
    }));
  const badge = isOn ? (
    asks && <Badge tone="warn">{strings().common.asksFirst}</Badge>
  ) : (
    <Badge>{strings().tools.off}</Badge>
  );
  return (
    <Collapsible name={name} about={settings.description || aboutTool(of, name) || tool.description} badge={badge}>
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
          <EditForm
            look="plain"
            saved={fieldsOf(settings)}
            latest={async () => fieldsOf(await toolSettings(id, name))}
            draft={`tool/${id}/${name}`}
            {...{ read, save }}
          >
            {(shown) => (
              <>
                <Checkbox name="enabled" label={strings().tools.enabled} defaultChecked={shown.enabled} />
                <Checkbox name="confirm" label={strings().tools.confirm} defaultChecked={shown.confirm} />
                <TextArea
                  name="description"
                  label={strings().tools.description}
                  placeholder={textOf(tool.description ?? '')}
                  defaultValue={shown.description}
                />
                <Input
                  name="required"
                  label={strings().tools.required}
                  hint={strings().tools.requiredHint}
                  defaultValue={shown.required.join(', ')}
                />
                <Pairs
                  name="value_mapping"
                  legend={strings().tools.phrases}
                  hint={strings().tools.phrasesHint}
                  columns={[strings().tools.phrase, strings().tools.phraseArguments]}
                  initial={shown.value_mapping}
                />
              </>
            )}
          </EditForm>
        </div>
      </div>
    </Collapsible>
  );
}
