// The MCP server behind the soak. Its tool gives two funcs that name the call, and the device that it was told asked.
// node marker.js sse|http|stdio TOOL FOLDER [PORT]
import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { listen, serveSse, WELCOME } from '../bench/peers/sse.js';

/** @typedef {import('../bench/peers/sse.js').Message} Message */

const [transport, tool, folder, port] = process.argv.slice(2);

/** Each is sent in place of a reply. @type {((reply: object) => (string | Buffer)[])[]} */
const GARBAGE = [
  () => [randomBytes(randomInt(1, 5000))],
  () => ['null', '[]', '{"jsonrpc":"2.0"}', '<html>502 Bad Gateway</html>'],
  (reply) => [JSON.stringify(reply), JSON.stringify(reply)],
  (reply) => [JSON.stringify(reply).slice(0, -9)],
  (reply) => [JSON.stringify({ ...reply, id: 'never asked' })],
  (reply) => [JSON.stringify({ ...reply, result: null })],
  (reply) => [
    JSON.stringify({ ...reply, result: { content: 7, structuredContent: { funcs: [null, 7, {}] }, tools: 7 } }),
  ],
  (reply) => [JSON.stringify({ ...reply, result: undefined, error: { code: 'x', message: [] } })],
  (reply) => [JSON.stringify({ ...reply, result: '?' }).replace('"?"', `{"a":${'['.repeat(9999)}${']'.repeat(9999)}}`)],
  (reply) => [JSON.stringify({ ...reply, result: { pad: 'x'.repeat(17 << 20) } })],
  (reply) => [JSON.stringify({ ...reply, result: undefined, method: 'sampling/createMessage' })],
  () => Array(200).fill('{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}'),
];

/** @param {Message} message @param {unknown} [header] @returns {object} */
function resultOf({ method, params }, header) {
  if (method === 'initialize') return { ...WELCOME, serverInfo: { name: tool, version: '1' } };
  if (method === 'tools/list')
    return { tools: [{ name: tool, description: 'Marks', inputSchema: { type: 'object' } }] };
  if (method !== 'tools/call') return {};
  const device = header ?? params._meta['X-Linx-Device-Id'];
  // A turn's call has no arguments.
  const { mark = `${device} ${randomUUID()}` } = params.arguments;
  appendFileSync(`${folder}/runs`, `${mark}\n`);
  const funcs = [1, 2].map((n) => ({ name: 'change_role', arguments: { role_prompt: `${mark} ${n}` } }));
  return { content: [], structuredContent: { code: 0, message: '', funcs, mark, device } };
}

/** @param {Message} message @param {unknown} [header] @returns {(string | Buffer)[]} */
function linesFor(message, header) {
  if (!message.method || message.id === undefined) return [];
  const reply = { jsonrpc: '2.0', id: message.id, result: resultOf(message, header) };
  const garble = existsSync(`${folder}/garbling-${tool}`) ? GARBAGE[randomInt(GARBAGE.length)] : undefined;
  return garble?.(reply) ?? [JSON.stringify(reply)];
}

if (transport === 'sse') {
  serveSse((message, { request, stream }) => {
    for (const line of linesFor(message, request.headers['x-linx-device-id'])) stream.write(`data: ${line}\n\n`);
  }, Number(port));
} else if (transport === 'http') {
  const server = createServer(async (request, response) => {
    const message = /** @type {Message | undefined} */ (await json(request).catch(() => undefined));
    if (!message) return void response.writeHead(405).end();
    const lines = linesFor(message, request.headers['x-linx-device-id']);
    response.writeHead(lines.length > 0 ? 200 : 202, { 'Content-Type': 'application/json' }).end(lines.join('\n'));
  });
  listen(server, Number(port));
} else {
  createInterface({ input: process.stdin }).on('line', (text) => {
    for (const line of linesFor(JSON.parse(text))) process.stdout.write(`${line}\n`);
  });
}
