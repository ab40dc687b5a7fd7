// Has a built release write a data folder and a state folder with one of everything that users store, and records what
// its API then answers. Run it once for each release that changes a format:
//   node test/releases/record.js DIST_OF_THE_RELEASE test/releases/NAME
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';

const [dist, target] = process.argv.slice(2);
const work = mkdtempSync(join(tmpdir(), 'linx-'));
const [dataDir, stateDir, musicDir] = ['data', 'state', 'music'].map((name) => join(work, name));
const run = (command, ...args) => execFileSync('node', [`${dist}/${command}.js`, ...args], { encoding: 'utf8' });
const start = (command, ...args) => spawn('node', [`${dist}/${command}.js`, ...args], { stdio: 'ignore' });
const stop = (child) => child.kill() && once(child, 'exit');

mkdirSync(join(musicDir, '周璇/金嗓子'), { recursive: true });
execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=d=1', join(musicDir, '周璇/金嗓子/01 夜上海.mp3')]);

// It serves both as a feed and as a chat model.
const outside = createServer((request, response) => {
  if (request.method === 'GET') return response.end('<rss><channel><item><title>News</title></item></channel></rss>');
  const chunk = { choices: [{ delta: { content: 'Fine.' } }], usage: { prompt_tokens: 100, completion_tokens: 10 } };
  response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(`data: ${JSON.stringify(chunk)}\n\n`);
}).listen(18_792, '127.0.0.1');
const [url, outsideUrl] = ['http://127.0.0.1:18790', 'http://127.0.0.1:18792'];
const platform = start('linx-platform', 'serve', '--port', '18790', '--data-dir', dataDir, '--music-dir', musicDir);
await sleep(5000);

const user = (...args) => JSON.parse(run('linx-platform', 'user', ...args, '--json', '--data-dir', dataDir));
const [ann, bob] = [user('add', 'ann', '--admin'), user('add', 'bob')];
const { password } = user('password', 'ann');
async function api({ token }, method, path, body) {
  const init = { method, headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
  const answer = await (await fetch(`${url}/v1${path}`, init)).json();
  if (answer.code !== 0) throw new Error(`${path}: ${JSON.stringify(answer)}`);
  return answer.data;
}

await api(ann, 'PUT', `/accounts/${bob.id}`, { daily_tokens: 5000 });
await api(ann, 'PUT', '/models/tts', { api: { url: outsideUrl, model: 'voice', key: 'tts-key', voice: 'alloy' } });
const agent = await api(ann, 'POST', '/agents', {
  name: '家',
  builtins: true,
  role_prompt: 'You are a butler.',
  home: '上海',
  llm: { url: outsideUrl, model: 'chat', key: 'chat-key' },
});
const sse = { url: `${outsideUrl}/maps`, shared_key: true, header: { 'X-Key': 'publisher-key' } };
const listing = { name: 'Maps', tags: ['地图'], desc: 'Routes', content: '<p>Maps</p>', config_schema: { sse } };
const published = await api(ann, 'POST', '/mcp-store/servers', listing);
await api(ann, 'PUT', `/mcp-store/servers/${published.id}/publish`);
await api(bob, 'POST', '/mcps', { mcp_id: published.id, name: 'Maps', desc: '' });
const own = await api(bob, 'POST', '/mcp-store/servers', { name: 'Notes', config_schema: { sse: {} } });
const config = { type: 'sse', sse: { url: 'https://example.com/sse', params: { key: 'own-key' } } };
const notes = await api(bob, 'POST', '/mcps', {
  mcp_id: own.id,
  name: 'Notes',
  desc: 'Mine',
  config,
  allowed_funcs: [],
});
const phrase = { content: { text: 'note this' }, arguments: { book: 'home' } };
await api(bob, 'PUT', `/mcps/${notes.id}/tool-config`, { tools: [{ name: 'add', value_mapping: [phrase] }] });

const { wss_endpoint } = await api(ann, 'GET', '/mcpproxy/token');
const pipe = new WebSocket(wss_endpoint).on('message', (frame) => {
  const { id, method } = JSON.parse(frame);
  const hello = { protocolVersion: '2024-11-05', capabilities: {}, serverInfo: { name: 'lamp', version: '1' } };
  const result = method === 'initialize' ? hello : { tools: [{ name: 'reset' }, { name: 'dim' }] };
  if (id !== undefined) pipe.send(JSON.stringify({ jsonrpc: '2.0', id, result }));
});
const local = (await api(ann, 'GET', '/mcps')).mcps.find(({ mcp_id }) => mcp_id === 'linx-local');
await api(ann, 'PUT', `/mcps/${local.id}/tool-config`, { tools: [{ name: 'reset', enabled: false }] });

const [track] = (await api(ann, 'GET', '/music/tracks')).tracks;
const playlist = await api(ann, 'POST', '/music/playlists', { name: '开车', track_ids: [track.id] });
await api(ann, 'POST', '/music/playlists', { name: 'favourites', track_ids: [track.id] });
await api(ann, 'POST', '/music/radios', { name: 'Jazz FM', url: 'https://example.com/jazz' });
await api(ann, 'POST', '/feeds', { name: 'Daily', url: `${outsideUrl}/feed` });
const schedule = (await api(ann, 'GET', '/mcps')).mcps.find(({ mcp_id }) => mcp_id === 'linx-schedule');
await api(ann, 'POST', `/mcps/${schedule.id}/toolcall`, { name: 'add_todo', arguments: { text: '交电费' } });
const agentToken = (await api(ann, 'POST', `/agents/${agent.id}/tokens`)).token;

const device = start('linx-device', 'run', '--url', `${url}/mcp`, '--audio', 'mock', '--state-dir', stateDir);
const { code } = JSON.parse(run('linx-device', 'wait', 'pairing.code', '--state-dir', stateDir));
const { device_id } = await api(ann, 'POST', '/pairings/claim', { code, agent_id: agent.id, name: 'Kitchen' });
await sleep(2000);
await api(ann, 'POST', `/agents/${agent.id}/chat`, { text: 'how are you' });
const funcs = [
  ['linx_configure', { language: 'zh', time_zone: 'Asia/Shanghai', wake_phrases: ['你好小灵'] }],
  ['change_role', { role_prompt: 'You are a chef.' }],
  ['linx_volume', { level: 35 }],
  ['linx_alarm', { id: 'reminder-1', at: '2090-01-02T17:00', label: 'see the doctor' }],
  ['linx_alarm', { id: 'alarm-1', at: '2090-01-02T07:30', repeat: 'weekdays' }],
].map(([name, args]) => ({ name, arguments: args }));
await api(ann, 'POST', `/devices/${device_id}/funcs`, { funcs });
run('linx-device', 'mute', '--state-dir', stateDir);
const { state } = await api(ann, 'GET', `/devices/${device_id}`);
await stop(device);
pipe.close();
await sleep(1500);

const paths = {
  ann: ['/accounts', '/agents', `/agents/${agent.id}/mcps`, `/agents/${agent.id}/tokens`, '/devices', '/keys', '/mcps']
    .concat(['/mcp-store/servers', `/mcps/${local.id}/tool-config`, '/feeds', '/music/playlists', '/music/radios'])
    .concat([`/music/playlists/${playlist.id}`, '/activity', '/transcripts', '/usage', '/models']),
  bob: ['/mcps', '/mcp-store/servers', `/mcps/${notes.id}/tool-config`],
};
const answers = { ann: {}, bob: {} };
for (const [name, account] of Object.entries({ ann, bob }))
  for (const path of paths[name]) answers[name][path] = await api(account, 'GET', path);
await stop(platform);
outside.close().closeAllConnections();

for (const file of ['data/linxbox.db', 'data/secret.key', 'state/state.json', 'state/pairing.json', 'state/device-id'])
  cpSync(join(work, file), join(target, file));
const secrets = { ann: ann.token, bob: bob.token, password, agentToken, wss_endpoint };
const recorded = { time: new Date().toISOString(), secrets, answers, device_id, state };
writeFileSync(join(target, 'recorded.json'), `${JSON.stringify(recorded, null, 2)}\n`);
rmSync(work, { recursive: true });
