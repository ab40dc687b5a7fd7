import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readServersFile } from '../../../device/settings/servers-file.ts';
import { tempDir } from '../../support/system.ts';

function read(content, dir = tempDir()) {
  writeFileSync(join(dir, 'mcp.json'), content);
  return readServersFile(join(dir, 'mcp.json'));
}

const CLEAN = JSON.stringify(
  {
    mcpServers: {
      台灯: { command: 'python3', args: ['lamp.py', '17'], env: { PIN: '17' }, cwd: 'lamp' },
      home: { type: 'sse', url: 'http://127.0.0.1:8123/sse', headers: { Authorization: 'Bearer k' } },
      off: { command: 'x', disabled: true },
    },
  },
  null,
  2,
);

test.for([
  ['nothing odd', CLEAN],
  ['a BOM, CRLF and blank lines', `\ufeff\r\n${CLEAN.replaceAll('\n', '\r\n\r\n')}`],
  [
    'letter case and spaces',
    CLEAN.replace('mcpServers', 'MCPServers')
      .replace('"command": "python3"', '"Command": " python3 "')
      .replace('"sse"', '"SSE"'),
  ],
  ['numbers for texts', CLEAN.replaceAll('"17"', '17')],
  [
    "other clients' spellings",
    CLEAN.replace('mcpServers', 'servers')
      .replace('"type"', '"transport"')
      .replace('"url"', '"serverUrl"')
      .replace('"disabled": true', '"enabled": false'),
  ],
])('it reads the same with %s', ([, content]) => {
  const dir = tempDir();
  expect(read(content, dir)).toEqual([
    { name: '台灯', command: 'python3', args: ['lamp.py', '17'], env: { PIN: '17' }, cwd: join(dir, 'lamp') },
    { name: 'home', url: new URL('http://127.0.0.1:8123/sse'), headers: { Authorization: 'Bearer k' }, kind: 'sse' },
  ]);
});

test.for([
  ['{\n"mcpServers": {},\n}', /not JSON on line 3.*trailing commas/],
  ['{"mcpServers": {"a": {"env": {"K": hunter2}}}}', /^(?!.*hunter2)it is not JSON/],
  [Buffer.from('\ufeff{}', 'utf16le'), /save it as UTF-8/],
  ['{"a": {"command": "x"}}', /needs an "mcpServers" object/],
  ['{"mcpServers": {"a": {}}}', /^a: give either a "command" or a "url"/],
  ['{"mcpServers": {"a": {"url": "ws://x"}}}', /^a.url: must be an http\(s\) URL/],
  ['{"mcpServers": {"a": {"command": "x", "args": "-v"}}}', /^a.args: .*expected array/],
  ['{"mcpServers": {"a": {"command": "x", "type": "grpc"}}}', /^a.type: use stdio, sse/],
  ['{"mcpServers": {}}', /lists no server/],
])('unclear file %# is refused with its cause', ([content, message]) => {
  expect(() => read(content)).toThrow(message);
});
