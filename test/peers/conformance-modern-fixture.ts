import { inputRequired, ProtocolError } from '@modelcontextprotocol/server';
import { modernServer } from '../support/modern-peers.ts';
import { described, METHODS, text } from './conformance-fixture.ts';

const form = (field) =>
  inputRequired.elicit({
    message: `Your ${field}?`,
    requestedSchema: { type: 'object', properties: { [field]: { type: 'string' } } },
  });
const SAMPLE = inputRequired.createMessage({ messages: [{ role: 'user', content: text('Hello') }], maxTokens: 10 });
const ROOTS = inputRequired.listRoots();
const DONE = { content: [text('Done, state-ok.')] };

/** A handler that asks for these inputs, with this state, until it has them all. */
const asking =
  (inputRequests, requestState, done = DONE) =>
  (request) => {
    if (![undefined, requestState].includes(request.requestState())) throw new ProtocolError(-32602, 'Wrong state');
    const hasAll = Object.keys(inputRequests).every((key) => request.inputResponses?.[key]);
    return hasAll ? done : inputRequired({ inputRequests, requestState });
  };

/** The upstream that the suite's scenarios for 2026-07-28 expect. The suite fixes the names and the keys. */
export async function modernFixture() {
  const changes = { tools: 0, prompts: 0 };
  const change = (list) => () => {
    changes[list]++;
    upstream.notify[`${list}Changed`]();
    return DONE;
  };
  const tools = {
    test_input_required_result_elicitation: asking({ user_name: form('name') }),
    test_input_required_result_sampling: asking({ capital_question: SAMPLE }),
    test_input_required_result_list_roots: asking({ client_roots: ROOTS }),
    test_input_required_result_request_state: asking({ confirm: form('ok') }, 'state'),
    test_input_required_result_tampered_state: asking({ confirm: form('ok') }, 'state'),
    test_input_required_result_multiple_inputs: asking(
      { user_name: form('name'), greeting: SAMPLE, client_roots: ROOTS },
      'state',
    ),
    test_input_required_result_multi_round: (request) =>
      request.requestState() === 'two'
        ? DONE
        : asking(
            { step1: form('name') },
            'one',
            inputRequired({ inputRequests: { step2: form('color') }, requestState: 'two' }),
          )(request),
    test_input_required_result_capabilities: asking({ sample: SAMPLE }),
    test_missing_capability: asking({ sample: SAMPLE }),
    test_streaming_elicitation: asking({ user_name: form('name') }),
    test_logging_tool: (request) => request.log('info', 'Logged').then(() => DONE),
    test_trigger_tool_change: change('tools'),
    test_trigger_prompt_change: change('prompts'),
  };
  const prompt = 'test_input_required_result_prompt';
  const routed = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
  const own = {
    'tools/list': () => ({
      tools: [
        ...METHODS['tools/list']().tools,
        ...[...Object.keys(tools), `added_${changes.tools}`].map((name) => ({
          ...described(name),
          inputSchema: { type: 'object' },
        })),
        { ...described('routed'), inputSchema: routed },
      ],
    }),
    'prompts/list': () => ({
      prompts: [...METHODS['prompts/list']().prompts, described(prompt), described(`added_${changes.prompts}`)],
    }),
    'tools/call': ({ name }, request) => (name === 'routed' ? DONE : tools[name]?.(request)),
    'prompts/get': ({ name }, request) =>
      name === prompt &&
      asking({ user_context: form('context') }, undefined, { messages: [{ role: 'user', content: text('Done.') }] })(
        request,
      ),
  };
  const capabilities = {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: {},
    completions: {},
    logging: {},
  };
  const upstream = await modernServer(({ server }) => {
    server.registerCapabilities(capabilities);
    for (const [method, shared] of Object.entries(METHODS).filter(([method]) => !method.includes('subscribe')))
      server.setRequestHandler(
        method,
        ({ params }, { mcpReq }) =>
          own[method]?.(params, mcpReq) ||
          shared(params, { _meta: mcpReq._meta ?? {}, sendNotification: mcpReq.notify }),
      );
  });
  return upstream;
}
