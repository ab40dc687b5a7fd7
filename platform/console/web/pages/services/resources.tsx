import { FileText, MessageSquareText } from 'lucide';
import type { VNode } from 'preact';
import { isObject, type JsonObject } from '../../../../../src/base/json.ts';
import { request } from '../../api.ts';
import { useApi } from '../../data.ts';
import { textOf } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Collapsible } from '../../ui/collapsible.tsx';
import { Empty, Loaded } from '../../ui/notices.tsx';
import type { Argument } from './schema-fields.tsx';
import { TryIt } from './try-it.tsx';

function textArgument({ name, description, required }: JsonObject): Argument {
  return {
    name: textOf(name),
    hint: textOf(description ?? ''),
    required: required === true,
    kind: 'text',
    choices: [],
  };
}

export function Resources({ id }: { id: string }): VNode {
  const listed = useApi<{ resources: JsonObject[]; templates: JsonObject[] }>(`/mcps/${id}/resources`, {
    isCostly: true,
  });
  const read = (body: JsonObject): Promise<JsonObject> => request('POST', `/mcps/${id}/resources/read`, body);
  const uriField = textArgument({
    name: 'uri',
    required: true,
    description: strings().tools.uriHint,
  });
  return (
    <Loaded from={listed}>
      {({ resources, templates }) =>
        resources.length + templates.length === 0 ? (
          <Empty icon={FileText} title={strings().tools.noResources}>
            <a href={href('services', id, 'tools')}>{strings().tools.seeTools}</a>
          </Empty>
        ) : (
          <div class="card collapsibles">
            {[...resources, ...templates].map(({ uri, uriTemplate, name, description }) => (
              <Collapsible key={textOf(uri ?? uriTemplate)} name={uri ?? uriTemplate} about={description ?? name}>
                <TryIt
                  of={uri ? [] : [{ ...uriField, placeholder: textOf(uriTemplate) }]}
                  verb={strings().tools.read}
                  run={(given) => read({ uri, ...given })}
                />
              </Collapsible>
            ))}
          </div>
        )
      }
    </Loaded>
  );
}

export function Prompts({ id }: { id: string }): VNode {
  const listed = useApi<{ prompts: JsonObject[] }>(`/mcps/${id}/prompts`, { isCostly: true });
  return (
    <Loaded from={listed}>
      {({ prompts }) =>
        prompts.length === 0 ? (
          <Empty icon={MessageSquareText} title={strings().tools.noPrompts}>
            <a href={href('services', id, 'tools')}>{strings().tools.seeTools}</a>
          </Empty>
        ) : (
          <div class="card collapsibles">
            {prompts.map(({ name, description, arguments: args }) => (
              <Collapsible key={textOf(name)} name={name} about={description}>
                <TryIt
                  of={[args].flat().filter(isObject).map(textArgument)}
                  verb={strings().tools.show}
                  run={(given) => request('POST', `/mcps/${id}/prompts/get`, { name, arguments: given })}
                />
              </Collapsible>
            ))}
          </div>
        )
      }
    </Loaded>
  );
}
