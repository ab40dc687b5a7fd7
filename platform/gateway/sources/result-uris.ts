import { isObject, type JsonObject } from '../../../src/base/json.ts';

/** Renames, in place, the resource URIs that a result holds, wherever MCP puts them. */
export function renameUris(result: JsonObject, rename: (uri: string) => string): void {
  const blocks = [
    ...objectsIn(result.content),
    ...objectsIn(result.messages).flatMap(({ content }) => objectsIn([content])),
  ];
  const holders = [
    ...objectsIn(result.contents),
    ...objectsIn(blocks.map((block) => (block.type === 'resource_link' ? block : block.resource))),
  ];
  for (const holder of holders) if (typeof holder.uri === 'string') holder.uri = rename(holder.uri);
}

function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}
