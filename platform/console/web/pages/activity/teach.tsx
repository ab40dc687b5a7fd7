import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { JsonObject } from '../../../../../src/base/json.ts';
import type { AgentTool } from '../../../../entries/rest/agent-tools.ts';
import type { Transcript } from '../../../../entries/rest/transcripts.ts';
import type { Instance } from '../../../../registry/instances/instances.ts';
import { ApiError } from '../../api.ts';
import { useApi } from '../../data.ts';
import { textOf } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { toast } from '../../signals.ts';
import { Input, Select } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Loaded } from '../../ui/notices.tsx';
import type { Values } from '../../ui/values.ts';
import { ArgumentFields, argumentsOf, readArguments } from '../services/schema-fields.tsx';
import { changeToolSettings } from '../services/tool-settings.ts';
import { aboutTool, isBuiltIn, shownName } from '../store/listing.tsx';

type Choice = AgentTool & { instance: Instance };
type Request = Pick<Transcript, 'agent_id' | 'text'>;

/** Makes a request that was not understood a phrase of one of its agent's tools. */
export function TeachForm({ turn, onDone }: { turn: Request; onDone(): void }): VNode {
  const listed = useApi<{ tools: AgentTool[] }>(`/agents/${turn.agent_id}/tools`, { isCostly: true });
  const instances = useApi<{ mcps: Instance[] }>('/mcps');
  return (
    <Loaded from={instances}>
      {({ mcps }) => (
        <Loaded from={listed}>
          {({ tools }) => {
            const choices = mcps
              .toSorted((a, b) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)))
              .flatMap((instance) =>
                tools.filter(({ mcp_id }) => mcp_id === instance.id).map((tool) => ({ ...tool, instance })),
              );
            return choices[0] ? <Choose {...{ turn, choices, onDone }} /> : <p>{strings().common.noServices}</p>;
          }}
        </Loaded>
      )}
    </Loaded>
  );
}

function Choose({ turn, choices, onDone }: { turn: Request; choices: Choice[]; onDone(): void }): VNode {
  const say = strings().activity;
  const [picked, setPicked] = useState('');
  const { mcp_id, own_name, instance } = choices.find(({ name }) => name === picked) ?? (choices[0] as Choice);
  const listed = useApi<{ tools: JsonObject[] }>(`/mcps/${mcp_id}/tools`, { isCostly: true });
  const tool = listed.data?.tools.find(({ name }) => name === own_name);
  const fields = argumentsOf(tool?.inputSchema);
  const save = async (values: Values): Promise<void> => {
    const [text, args] = [values.text('value_mapping'), readArguments(values, fields)];
    const lacking = fields.findIndex(
      ({ name, required }) => required && !(name in args) && !text.includes(`{${name}}`),
    );
    if (lacking >= 0) throw new ApiError('required', '', { field: `argument.${lacking}` });
    await changeToolSettings(mcp_id, own_name, ({ value_mapping }) => {
      // The first entry's arguments are the defaults of every call, and these must not become that.
      const before =
        value_mapping?.length || Object.keys(args).length === 0 ? (value_mapping ?? []) : [{ arguments: {} }];
      return {
        value_mapping: [
          ...before.filter(({ content }) => content?.text !== text),
          { content: { text }, arguments: args },
        ],
      };
    });
    toast(say.taught(text));
    onDone();
  };
  return (
    <Form onSubmit={save}>
      <Input label={strings().tools.phrase} name="value_mapping" defaultValue={turn.text} required />
      <Select
        label={say.runsTool}
        name="tool"
        hint={aboutTool(instance, own_name) ? undefined : textOf(tool?.description ?? '')}
        options={choices.map(({ name, instance, own_name }) => [
          name,
          aboutTool(instance, own_name) ?? own_name.replaceAll('_', ' '),
          shownName(instance.name),
        ])}
        onPick={setPicked}
      />
      <Loaded from={listed}>{() => <ArgumentFields key={picked} of={fields} />}</Loaded>
    </Form>
  );
}
