import type { VNode } from 'preact';
import type { Endpoint } from '../../../../registry/store/template.ts';
import { t } from '../../preferences.ts';
import { Input, type Values } from '../../ui/form.tsx';
import { Pairs, pairsIn } from '../../ui/pairs.tsx';

const PARTS = ['params', 'header'] as const;
type Address = Pick<Endpoint, 'url' | 'params' | 'header'>;

/** The publisher's own URL and keys are used. */
export function isShared({ type, shared_key }: Endpoint & { shared_key?: boolean }): boolean {
  return type === 1 || shared_key === true;
}

/** How to reach a server. Each param and header that a template names gets a field of its own. */
export function EndpointFields({ endpoint, isTemplate }: { endpoint?: Address; isTemplate?: boolean }): VNode {
  const names = { params: t('Query parameters', '查询参数'), header: t('Headers', '请求头') };
  const entries = (part: (typeof PARTS)[number]): [string, string][] =>
    Object.entries(endpoint?.[part] ?? {}).map(([name, value]) => [name, String(value)]);
  const hints = { params: t('Sent in the query', '作为查询参数发送'), header: t('Sent as a header', '作为请求头发送') };
  return (
    <>
      <Input
        label={t('URL', '网址')}
        name="url"
        type="url"
        placeholder="https://example.com/mcp"
        defaultValue={endpoint?.url}
        required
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
        <summary>{t('Keys and headers', '密钥和请求头')}</summary>
        <div class="stack">
          {PARTS.map((part) => (
            <Pairs
              key={part}
              name={part}
              legend={names[part]}
              columns={[t('Key', '名称'), t('Value', '值')]}
              initial={isTemplate ? [] : entries(part)}
            />
          ))}
        </div>
      </details>
    </>
  );
}

export function endpointIn(values: Values): Address {
  return {
    url: values.text('url'),
    params: Object.fromEntries(pairsIn(values, 'params')),
    header: Object.fromEntries(pairsIn(values, 'header')),
  };
}
