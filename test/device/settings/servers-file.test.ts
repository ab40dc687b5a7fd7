import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readServersFile } from '../../../device/settings/servers-file.ts';
import { writeFile } from '../../support/audio.ts';
import { tempDir } from '../../support/system.ts';

/** Each `@{` in it is written as a dollar sign and a brace. */
function read(mcpServers) {
  const dir = tempDir();
  writeFile(
    dir,
    'servers.json',
    JSON.stringify({ mcpServers }).replaceAll('@{', () => '${'),
  );
  return readServersFile(join(dir, 'servers.json'));
}

test("variables are filled in every field, but for those that the entry's own `env` gives a command", () => {
  vi.stubEnv('HOME_TOKEN', 'a"$&b');
  vi.stubEnv('HOME_PORT', '8123');
  const home = { url: 'http://127.0.0.1:@{HOME_PORT}/mcp', headers: { Authorization: 'Bearer @{env:HOME_TOKEN}' } };
  const own = {
    command: '@{NOT_SET:-node}',
    args: ['@{HOME_PORT}', '@{KEY}', '$@{HOME_PORT}'],
    env: { KEY: '@{HOME_TOKEN}' },
  };
  expect(read({ home, own, off: { command: '@{NOT_SET}', disabled: true } })).toMatchObject([
    { url: new URL('http://127.0.0.1:8123/mcp'), headers: { Authorization: 'Bearer a"$&b' } },
    { command: 'node', args: ['8123', `$\{KEY}`, `$\{HOME_PORT}`], env: { KEY: 'a"$&b' } },
  ]);
});

test('a variable that is not set is named', () => {
  expect(() => read({ home: { command: 'x', env: { A: '@{NOT_SET}' } } })).toThrow(
    'home: the environment variable NOT_SET is not set',
  );
});

test('`httpUrl` is a Streamable HTTP server', () => {
  expect(read({ home: { httpUrl: 'http://127.0.0.1:8123/mcp' } })).toEqual([
    { name: 'home', url: new URL('http://127.0.0.1:8123/mcp'), headers: {}, kind: 'streamable' },
  ]);
});
