import { unescape as percentDecode } from 'node:querystring';
import { type McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { ReadResourceResult } from '@modelcontextprotocol/sdk/types.js';
import { simplified } from '../../../src/language/fold.ts';
import { RESOURCE_NOT_FOUND, RpcError } from '../../gateway/core/errors.ts';
import type { Library } from './library.ts';
import { summaryOf } from './track.ts';

const mimeType = 'application/json';
const MAX_LISTED = 1000;

/** The library, for clients that browse: a summary, and the tracks of an artist or an album. */
export function addLibraryResources(server: McpServer, library: Library): void {
  const { index } = library;
  server.registerResource(
    'library',
    'music://library',
    { description: 'How many tracks there are, by whom', mimeType },
    async (uri) => {
      await library.ready();
      const [artists, albums] = [index.names('artist'), index.names('album')];
      return json(uri, {
        counts: { tracks: index.size, artists: artists.length, albums: albums.length },
        artists: artists.slice(0, MAX_LISTED),
        albums: albums.slice(0, MAX_LISTED),
      });
    },
  );

  for (const field of ['artist', 'album'] as const) {
    const complete = async (typed: string): Promise<string[]> => {
      await library.ready();
      const part = folded(typed);
      const keys = index.remembered(`${field} keys`, () => index.names(field).map(folded));
      return index.names(field).filter((_, at) => keys[at]?.includes(part));
    };
    const template = new ResourceTemplate(`music://${field}s/{${field}}`, {
      list: undefined,
      complete: { [field]: complete },
    });
    server.registerResource(
      field,
      template,
      { description: `The tracks of one ${field}`, mimeType },
      async (uri, variables) => {
        await library.ready();
        const name = percentDecode(String(variables[field]));
        const [best] = index.search({ [field]: name });
        if (!best) throw new RpcError(RESOURCE_NOT_FOUND, `the library has no ${field} "${name}"`);
        return json(uri, { count: best.tracks.length, tracks: best.tracks.slice(0, MAX_LISTED).map(summaryOf) });
      },
    );
  }
}

function folded(text: string): string {
  return simplified(text.trim()).toLowerCase();
}

function json(uri: URL, value: unknown): ReadResourceResult {
  return { contents: [{ uri: uri.href, mimeType, text: JSON.stringify(value, null, 2) }] };
}
