import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';

export const text = (words) => ({ type: 'text', text: words });
const IMAGE = { type: 'image', mimeType: 'image/png', data: 'iVBORw0KGgo=' };
const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'Embedded.' } });
const titled = (...values) => values.map((value) => ({ const: value, title: value.toUpperCase() }));

async function threeTimes(send) {
  for (const step of [0, 1, 2]) {
    await send(step);
    await sleep(20);
  }
  return [text('Done.')];
}

async function elicit({ sendRequest }, properties, message = 'Please answer') {
  const params = { message, requestedSchema: { type: 'object', properties } };
  return [text(JSON.stringify(await sendRequest({ method: 'elicitation/create', params }, z.looseObject({}))))];
}

/** Each gives its result's content. The suite fixes the names, and the shapes that it looks for. */
const TOOLS = {
  test_simple_text: () => [text('Plain.')],
  test_image_content: () => [IMAGE],
  test_audio_content: () => [{ type: 'audio', mimeType: 'audio/wav', data: 'UklGRg==' }],
  test_embedded_resource: () => [embedded('test://embedded-resource')],
  test_multiple_content_types: () => [text('Mixed.'), IMAGE, embedded('test://mixed-content-resource')],
  test_error_handling: () => [text('Failed on purpose.')],
  test_reconnection: () => [text('Back.')],
  json_schema_2020_12_tool: () => [],
  test_tool_with_logging: (_args, { sendNotification }) =>
    threeTimes((step) =>
      sendNotification({ method: 'notifications/message', params: { level: 'info', data: `Step ${step}` } }),
    ),
  test_tool_with_progress: (_args, { sendNotification, _meta: { progressToken } }) =>
    threeTimes((step) =>
      sendNotification({
        method: 'notifications/progress',
        params: { progressToken, progress: 50 * step, total: 100 },
      }),
    ),
  async test_sampling({ prompt }, { sendRequest }) {
    const params = { messages: [{ role: 'user', content: text(prompt) }], maxTokens: 100 };
    return [(await sendRequest({ method: 'sampling/createMessage', params }, z.looseObject({}))).content];
  },
  test_elicitation: ({ message }, extra) =>
    elicit(extra, { username: { type: 'string' }, email: { type: 'string' } }, message),
  test_elicitation_sep1034_defaults: (_args, extra) =>
    elicit(extra, {
      name: { type: 'string', default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    }),
  test_elicitation_sep1330_enums: (_args, extra) =>
    elicit(extra, {
      untitledSingle: { type: 'string', enum: ['option1', 'option2'] },
      titledSingle: { type: 'string', oneOf: titled('value1', 'value2') },
      legacyEnum: { type: 'string', enum: ['opt1', 'opt2'], enumNames: ['One', 'Two'] },
      untitledMulti: { type: 'array', items: { type: 'string', enum: ['option1', 'option2'] } },
      titledMulti: { type: 'array', items: { anyOf: titled('value1', 'value2') } },
    }),
};

const SCHEMA = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { $anchor: 'addressDef', type: 'object' } },
  properties: { address: { $ref: '#/$defs/address' } },
  allOf: [{ anyOf: [{ required: ['phone'] }, { required: ['email'] }] }],
  ...Object.fromEntries(['if', 'then', 'else'].map((keyword) => [keyword, { required: ['phone'] }])),
  additionalProperties: false,
};

const PROMPTS = {
  test_simple_prompt: () => text('Simple.'),
  test_prompt_with_arguments: ({ arg1, arg2 }) => text(`${arg1} and ${arg2}`),
  test_prompt_with_embedded_resource: ({ resourceUri }) => embedded(resourceUri),
  test_prompt_with_image: () => IMAGE,
};

export const described = (name) => ({ name, description: `The suite's ${name}` });

export const METHODS = {
  'tools/list': () => ({
    tools: Object.keys(TOOLS).map((name) => ({
      ...described(name),
      inputSchema: name.startsWith('json') ? SCHEMA : { type: 'object' },
    })),
  }),
  'tools/call': async ({ name, arguments: args }, extra) => ({
    content: await TOOLS[name](args, extra),
    isError: name === 'test_error_handling',
  }),
  'prompts/list': () => ({ prompts: Object.keys(PROMPTS).map(described) }),
  'prompts/get': ({ name, arguments: args }) => ({ messages: [{ role: 'user', content: PROMPTS[name](args) }] }),
  'resources/list': () => ({
    resources: ['static-text', 'static-binary', 'watched-resource'].map((name) => ({
      ...described(name),
      uri: `test://${name}`,
    })),
  }),
  'resources/templates/list': () => ({
    resourceTemplates: [{ ...described('template'), uriTemplate: 'test://template/{id}/data' }],
  }),
  'resources/read': ({ uri }) => ({
    contents: [
      uri.endsWith('binary')
        ? { uri, mimeType: IMAGE.mimeType, blob: IMAGE.data }
        : { uri, mimeType: 'text/plain', text: `Read ${uri}` },
    ],
  }),
  'resources/subscribe': () => ({}),
  'resources/unsubscribe': () => ({}),
  'completion/complete': () => ({ completion: { values: ['paris'] } }),
};

/** The upstream that the conformance suite's server scenarios expect. */
export function conformanceFixture({ server }) {
  server.registerCapabilities({ tools: {}, prompts: {}, resources: { subscribe: true }, completions: {} });
  server.fallbackRequestHandler = async ({ method, params }, extra) => METHODS[method](params, extra);
}
