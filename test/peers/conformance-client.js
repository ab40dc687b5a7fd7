// The "client" that the conformance suite runs for each scenario. It only has a running platform use the scenario's
// server, as an owner and their MCP client would. Its last argument is that server's URL.
const [platform, apiKey, serverUrl] = process.argv.slice(2);
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const ARGUMENTS = { add_numbers: { a: 1, b: 2 } };
const MAX_SIGN_INS = 3;

async function post(path, body, headers, method = 'POST') {
  const init = { method, headers: { Authorization: `Bearer ${apiKey}`, ...headers }, body: JSON.stringify(body) };
  return (await fetch(`${platform}${path}`, init)).json();
}

const name = crypto.randomUUID();
const { data: server } = await post('/v1/mcp-store/servers', { name, config_schema: { sse: {} } });
const config = { sse: { url: serverUrl, transport_type: 1 } };
const { data: instance } = await post('/v1/mcps', { mcp_id: server.id, name, desc: '', config });
const { data: agent } = await post('/v1/agents', { name });
await post(`/v1/agents/${agent.id}/mcps`, { mcp_ids: [instance.id] }, {}, 'PUT');
const { token } = (await post(`/v1/agents/${agent.id}/tokens`)).data;

/** One request to the agent. Each question that comes back is accepted, with its form's defaults. */
async function ask(method, params = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
  };
  const tool = tools.find((each) => each.name === params.name);
  const headers = { Authorization: `Bearer ${token}`, 'MCP-Protocol-Version': '2026-07-28', 'Mcp-Method': method };
  if (params.name ?? params.uri) headers['Mcp-Name'] = params.name ?? params.uri;
  for (const [field, { 'x-mcp-header': header }] of Object.entries(tool?.inputSchema.properties ?? {})) {
    const value = params.arguments?.[field] ?? undefined;
    if (header && value !== undefined)
      headers[`Mcp-Param-${header}`] = `=?base64?${Buffer.from(String(value)).toString('base64')}?=`;
  }
  const { result = {} } = await post('/mcp', { jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } }, headers);
  if (result.resultType !== 'input_required') return result;
  const answers = Object.entries(result.inputRequests ?? {}).map(([key, { params }]) => {
    const fields = Object.entries(params.requestedSchema.properties).map(([field, schema]) => [
      field,
      schema.default ?? true,
    ]);
    return [key, { action: 'accept', content: Object.fromEntries(fields) }];
  });
  return ask(method, { ...params, requestState: result.requestState, inputResponses: Object.fromEntries(answers) });
}

/** The suite's authorization pages redirect at once. */
async function signIn() {
  const { client_id, client_secret } = context;
  const started = await post(`/v1/mcps/${instance.id}/sign-in`, { client_id, client_secret });
  if (started.code !== 0) return started;
  const back = (await fetch(started.data.url, { redirect: 'manual' })).headers.get('location');
  return post('/v1/sign-ins', { query: new URL(back).search });
}

let tools = [];
for (let signIns = 0; ; signIns++) {
  tools = (await ask('tools/list')).tools.filter((tool) => tool.name !== 'linx_chat');
  const focal = tools.find((tool) => tool.name === 'json_schema_2020_12_tool');
  const own = tools.map((tool) => ({
    name: tool.name,
    arguments: focal ? { schema: focal.inputSchema } : ARGUMENTS[tool.name],
  }));
  for (const call of context.toolCalls ?? own) await ask('tools/call', call);
  for (const { uri } of (await ask('resources/list')).resources) await ask('resources/read', { uri });
  for (const { name } of (await ask('prompts/list')).prompts) await ask('prompts/get', { name });
  const { sign_in } = (await post(`/v1/mcps/${instance.id}`, undefined, {}, 'GET')).data;
  if (!['needed', 'expired'].includes(sign_in) || signIns === MAX_SIGN_INS) break;
  const { code, detail } = await signIn();
  if (code !== 0) console.error(detail);
  if (code !== 0) break;
}
await post(`/v1/agents/${agent.id}`, undefined, {}, 'DELETE');
await post(`/v1/mcps/${instance.id}`, undefined, {}, 'DELETE');
