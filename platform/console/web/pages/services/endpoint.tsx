import type { VNode } from 'preact';
import type { Endpoint } from '../../../../registry/store/template.ts';
import { strings } from '../../preferences.ts';
import { Input } from '../../ui/fields.tsx';
import { Pairs, readPairs } from '../../ui/pairs.tsx';
import type { Values } from '../../ui/values.ts';

const PARTS = ['params', 'header'] as const;
export type Address = Pick<Endpoint, 'url' | 'params' | 'header'>;

/** Whether subscribers use the publisher's own URL and keys. */
export function isShared({ type, shared_key }: Endpoint & { shared_key?: boolean }): boolean {
  return type === 1 || shared_key === true;
}

/** How to reach a server. Each param and header that a template names gets a field of its own. */
export function EndpointFields({
  endpoint,
  isTemplate,
  mayBeBlank,
}: {
  endpoint?: Address;
  isTemplate?: boolean;
  mayBeBlank?: boolean;
}): VNode {
  const names = { params: strings().services.params, header: strings().services.headers };
  const entries = (part: (typeof PARTS)[number]): [string, string][] =>
    Object.entries(endpoint?.[part] ?? {}).map(([name, value]) => [name, String(value)]);
  const hints = { params: strings().services.paramHint, header: strings().services.headerHint };
  return (
    <>
      <Input
        label={strings().services.url}
        name="url"
        type="url"
        placeholder="https://example.com/mcp"
        defaultValue={endpoint?.url}
        required={!mayBeBlank}
      />
      {isTemplate &&
        PARTS.flatMap((part) =>
          entries(part).map(([name, value]) => (
            <div key={part + name}>
              <input type="hidden" name={`${part}.left`} value={name} />
              <Input label={name} hint={hints[part]} name={`${part}.right`} defaultValue={value} />
            </div>
          )),
        )}
      <details open={!isTemplate && PARTS.some((part) => entries(part).length > 0)}>
        <summary>{strings().services.keysAndHeaders}</summary>
        <div class="stack">
          {PARTS.map((part) => (
            <Pairs
              key={part}
              name={part}
              legend={names[part]}
              columns={[strings().services.pairKey, strings().services.pairValue]}
              initial={isTemplate ? [] : entries(part)}
            />
          ))}
        </div>
      </details>
    </>
  );
}

export function readEndpoint(values: Values): Address {
  return {
    url: values.text('url'),
    params: Object.fromEntries(readPairs(values, 'params')),
    header: Object.fromEntries(readPairs(values, 'header')),
  };
}
