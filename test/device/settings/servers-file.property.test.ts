import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readServersFile } from '../../../device/settings/servers-file.ts';
import { anyCase, awkwardText, damaged, forAll, mutated, textOf, unlessRefused } from '../../support/property.ts';
import { tempDir } from '../../support/system.ts';

function reader() {
  const file = join(tempDir(), 'mcp.json');
  return (content) => {
    writeFileSync(file, content);
    return readServersFile(file);
  };
}

const word = textOf('abZ_', { minLength: 1 });
const spelt = (...names) => fc.constantFrom(...names).chain(anyCase);
/** Each gives a server as it should be read, and an entry for it in some client's spelling. */
const command = fc
  .tuple(
    fc.record({
      command: word,
      args: fc.array(awkwardText, { maxLength: 3 }),
      env: fc.dictionary(word, awkwardText, { maxKeys: 2 }),
    }),
    spelt('command'),
    spelt('args'),
    spelt('env'),
  )
  .map(([server, command, args, env]) => ({
    server,
    entry: { [command]: server.command, [args]: server.args, [env]: server.env },
  }));
const http = fc
  .tuple(
    fc.nat(65_535),
    fc.dictionary(word, fc.string(), { maxKeys: 2 }),
    fc.constantFrom(
      ['SSE', 'sse'],
      ['http'],
      [null],
      ['streamable-http', 'streamable'],
      ['streamableHttp', 'streamable'],
    ),
    spelt('url', 'serverUrl'),
    spelt('type', 'transport'),
  )
  .map(([port, headers, [written, kind], url, type]) => ({
    server: { url: new URL(`http://127.0.0.1:${port}/mcp`), headers, kind },
    entry: { [url]: `http://127.0.0.1:${port}/mcp`, [type]: written, headers },
  }));
const off = fc
  .tuple(fc.oneof(command, fc.constant({})), fc.constantFrom({ disabled: true }, { enabled: false }))
  .map(([{ entry }, flag]) => ({ entry: { ...entry, ...flag } }));

test("the enabled servers come back in order, in any client's spelling and any editor's layout", () => {
  const read = reader();
  return forAll(
    fc.tuple(
      fc.array(fc.oneof(command, http, off), { maxLength: 3 }),
      command,
      spelt('mcpServers', 'servers'),
      fc.constantFrom('', '\ufeff'),
      fc.constantFrom('\n', '\r\n'),
    ),
    ([some, last, key, bom, end]) => {
      const all = [...some, last];
      const text = JSON.stringify(
        { [key]: Object.fromEntries(all.map(({ entry }, n) => [`灯${n}`, entry])) },
        null,
        '\t',
      );
      expect(read(bom + text.replaceAll('\n', end))).toEqual(
        all.flatMap(({ server }, n) => (server ? { name: `灯${n}`, ...server } : [])),
      );
    },
  );
});

test('a spoilt file is refused, or gives servers that each have a command or an http(s) URL', () => {
  const read = reader();
  const lamp = { command: 'python3', args: ['a'], env: { A: 'b' }, cwd: 'lamp', disabled: false };
  const home = { url: 'http://127.0.0.1/sse', type: 'sse', headers: { A: 'b' } };
  const whole = { mcpServers: { lamp, home } };
  return forAll(
    fc.oneof(
      damaged(whole).map((file) => JSON.stringify(file)),
      mutated(fc.constant(JSON.stringify(whole, null, 1))),
    ),
    (file) => {
      for (const { command, url } of unlessRefused(() => read(file)) ?? [])
        expect(url ? url.href : command).toMatch(url ? /^https?:/ : /\S/);
    },
    400,
  );
});
