import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isObject, type JsonObject } from '../../../../../src/base/json.ts';
import { textOf } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Form } from '../../ui/form.tsx';
import { Badge } from '../../ui/notices.tsx';
import { type Argument, ArgumentFields, readArguments } from './schema-fields.tsx';

/** A form for these arguments, and then the MCP result. */
export function TryIt({
  of,
  verb,
  run,
}: {
  of: Argument[];
  verb: string;
  run(args: JsonObject): Promise<JsonObject>;
}): VNode {
  const [result, setResult] = useState<JsonObject | undefined>(undefined);
  return (
    <div class="stack">
      <Form
        verb={verb}
        onSubmit={async (values) => {
          setResult(undefined);
          setResult(await run(readArguments(values, of)));
        }}
      >
        <ArgumentFields of={of} />
      </Form>
      <div class="stack result" role="status">
        {result && <Result of={result} />}
      </div>
    </div>
  );
}

function Result({ of: result }: { of: JsonObject }): VNode {
  const { content, contents, messages, isError } = result;
  const blocks = [content ?? contents ?? messages ?? []].flat().filter(isObject);
  return (
    <>
      <div>
        {isError === true ? (
          <Badge tone="bad">{strings().tools.resultIsError}</Badge>
        ) : (
          <Badge tone="good">{strings().tools.done}</Badge>
        )}
      </div>
      {blocks.map((block, at) => (
        <Block key={at} of={isObject(block.content) ? block.content : block} />
      ))}
      <details>
        <summary>{strings().tools.wholeResult}</summary>
        <Text text={textOf(result)} />
      </details>
    </>
  );
}

/** Shows a content block. Images go in an `<img>`, where even SVG runs no script. */
function Block({ of: block }: { of: JsonObject }): VNode {
  const { text, data, blob, mimeType } = isObject(block.resource) ? block.resource : block;
  const [kind] = typeof mimeType === 'string' ? (/^(image|audio)(?=\/[\w.+-]+$)/.exec(mimeType) ?? []) : [];
  const source = `data:${textOf(mimeType)};base64,${textOf(data ?? blob)}`;
  if (typeof text === 'string' || !kind) return <Text text={textOf(text ?? block)} />;
  if (kind === 'image') return <img src={source} alt={strings().tools.imageAlt} />;
  // biome-ignore lint/a11y/useMediaCaption: the server gives none.
  return <audio controls src={source} />;
}

function Text({ text }: { text: string }): VNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
  return <pre tabIndex={0}>{text}</pre>;
}
