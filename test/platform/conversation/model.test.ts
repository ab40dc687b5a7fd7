import { describe, expect, test } from 'vitest';
import { startDevice } from '../../support/device.ts';
import { gate, scriptedModel, startWithModel, toolCall } from '../../support/model.ts';
import { startPlatform } from '../../support/platform.ts';
import { SILENCE } from '../../support/scripted-server.ts';
import { toolServer } from '../../support/upstreams.ts';

async function withSpeaker(flags, deviceFlags) {
  const started = await startWithModel(flags);
  const speaker = await started.user.speaker('kitchen', deviceFlags);
  return { ...started, ...speaker, log: started.log, said: () => speaker.named('say').map(({ text }) => text) };
}

async function withTools(names, options) {
  const started = await withSpeaker();
  const upstream = await toolServer('home', names, options);
  const instance = await started.user.subscribe('home', upstream.url);
  await started.user.bind(instance, await started.user.builtin('linx-player'));
  const ran = () =>
    upstream.received
      .filter(({ method }) => method === 'tools/call')
      .map(({ params }) => [params.name, params.arguments]);
  return { ...started, upstream, instance, ran };
}

describe("vendors' ways", () => {
  const part = (fields) => ({ tool_calls: [fields] });
  test.for([
    ['all index 0, as Ollama', [toolCall('a', { n: 1 }, 'x'), toolCall('b', { n: 2 }, 'y')]],
    [
      'interleaved fragments',
      [
        part({ index: 0, id: 'x', function: { name: 'a', arguments: '{"n"' } }),
        part({ index: 1, id: 'y', function: { name: 'b', arguments: '' } }),
        part({ index: 0, function: { arguments: ':1}' } }),
        part({ index: 1, id: '', function: { name: '', arguments: '{"n":2}' } }),
      ],
    ],
    [
      'the id and name in every fragment',
      ['{"n":', '1}']
        .map((text) => part({ index: 0, id: 'x', function: { name: 'a', arguments: text } }))
        .concat(toolCall('b', { n: 2 }, 'y', 1)),
    ],
    [
      'one id twice, and an empty part',
      [toolCall('a', { n: 1 }, 'x'), toolCall('b', { n: 2 }, 'x', 1), part({ index: 2 })],
    ],
    [
      'no index and no id',
      [
        part({ function: { name: 'a', arguments: '{"n":1}' } }),
        part({ id: '', function: { name: 'b', arguments: '{"n":2}' } }),
      ],
    ],
    [
      'objects for arguments, as llama.cpp',
      [
        {
          tool_calls: ['a', 'b'].map((name, index) => ({
            index,
            id: name,
            function: { name, arguments: { n: index + 1 } },
          })),
        },
      ],
    ],
  ])('parallel calls with %s all run', async ([, deltas]) => {
    const { model, ask, ran } = await withTools(['a', 'b']);
    model.next = [deltas, ['Both done.']];
    expect([await ask('do both'), ran(), model.told('tool')]).toEqual([
      'Both done.',
      [
        ['a', { n: 1 }],
        ['b', { n: 2 }],
      ],
      ['home a\n{"n":1}', 'home b\n{"n":2}'],
    ]);
    const [{ tool_calls }, ...results] = model.asked[1].messages.slice(-3);
    expect(results.map(({ tool_call_id }) => tool_call_id)).toEqual([...new Set(tool_calls.map(({ id }) => id))]);
  });

  test("a vendor's own fields go back as they came, and are never said", async () => {
    const { model, ask, said } = await withTools(['a']);
    const signature = { extra_content: { google: { thought_signature: 'sig' } } };
    model.next = [
      [
        { reasoning_content: 'I should. ' },
        { reasoning_content: 'Call a.', content: null },
        toolCall('a'),
        { tool_calls: [signature] },
      ],
      ['<thi', 'nk>x</th', 'ink>你好'],
    ];
    await ask('你来吧');
    await ask('and then?');
    for (const { messages } of model.asked.slice(1))
      expect(messages[2]).toMatchObject({ reasoning_content: 'I should. Call a.', tool_calls: [signature] });
    expect(said()).toEqual(['你好', 'Fine.']);
  });

  test('broken arguments and made-up tools run nothing, and the model is told', async () => {
    const { model, ask, ran } = await withTools(['a']);
    model.next = [
      [
        part({ index: 0, id: 'x', function: { name: 'a', arguments: '{"n": ' } }),
        toolCall('nope'),
        toolCall('linx_chat', { text: 'stop' }),
      ],
    ];
    await ask('try');
    expect([ran(), model.told('tool')]).toEqual([
      [],
      ['not a valid JSON object', 'no tool "nope"', 'no tool "linx_chat"'].map((words) =>
        expect.stringContaining(words),
      ),
    ]);
    expect(model.asked[1].messages[2].tool_calls[0].function.arguments).toBe('{}');
    expect(model.asked[0].tools.map((tool) => tool.function.name)).not.toContain('linx_chat');
  });

  const refuse = (status) => (_body, response) =>
    response
      .writeHead(status, { 'Content-Type': 'application/json' })
      .end('{"error":{"message":"too much for platform-key"}}');
  test.for([
    ['a 400', refuse(400), '400 too much for ***'],
    ['a 429', refuse(429), '429 too much'],
    ['a web page', (_body, response) => response.end('<html>'), 'no event stream'],
    [
      'an error in the stream',
      (_body, response) => response.end('data: {"error":{"message":"overloaded"}}\n\n'),
      'overloaded',
    ],
    ['silence', () => {}, 'silent for 1 s'],
    ['an empty answer', [], 'said nothing'],
  ])('%s gives one short sentence and a cause in the log, and the next turn works', async ([, answer, cause]) => {
    const { model, ask, said, log } = await withSpeaker({ llmTimeout: 1 });
    model.next = [answer];
    await ask('讲个笑话');
    await ask('tell me a joke');
    expect([said(), model.asked.length, model.told('user').length]).toEqual([
      ['抱歉，我现在回答不了。', 'Fine.'],
      2,
      2,
    ]);
    expect(log.lines.filter((line) => line.startsWith('warn'))).toEqual([expect.stringContaining(cause)]);
  });
});

describe('a turn', () => {
  test('sends each sentence and func as soon as it is ready, and only once', async () => {
    const { model, device, said, named, wait } = await withSpeaker();
    const gates = [gate(), gate()];
    model.next = [
      [
        'One moment.',
        gates[0],
        ' Here',
        toolCall('play_music', { query: '夜上海' }),
        toolCall('set_volume', { delta: 5 }),
      ],
      [gates[1], 'Enjoy!'],
    ];
    const turn = device.ask('I fancy an old song');
    await wait('say', { text: 'One moment.' });
    gates[0].open();
    await wait('play.started');
    gates[1].open();
    expect(await turn).toEqual({
      content: [],
      structuredContent: { reply: 'One moment. Here Enjoy!' },
      isError: false,
    });
    expect([said(), named('play.started').length, device.status().volume]).toEqual([
      ['One moment.', 'Here', 'Enjoy!'],
      1,
      75,
    ]);
    expect(model.told('tool')).toEqual([
      'Here is 夜上海 by Linxbox. (The speaker has done it.)',
      '(The speaker has done it.)',
    ]);
  });

  test('gives a caller that takes no pushes everything in its result', async () => {
    const { model, user } = await startWithModel();
    const answer = () => [[toolCall('set_volume', { level: 5 })], ['Shh. ', 'There.']];
    const funcs = [{ name: 'linx_volume', arguments: { level: 5 } }];
    model.next = [...answer(), ...answer()];
    expect(await user.chat('the baby sleeps')).toMatchObject({ reply: 'Shh. There.', funcs });
    const result = await (await user.client({ transport: 'streamable' })).callTool({
      name: 'linx_chat',
      arguments: { text: 'the baby sleeps' },
    });
    expect(result.structuredContent).toEqual({ code: 0, message: 'Shh. There.', funcs });
  });

  test("has the device's time and state, and a bounded history of its own conversation", async () => {
    const { model, ask, user } = await withSpeaker({}, { timeZone: 'Australia/Eucla' });
    await ask('volume 33');
    await ask('what did I just do?');
    const local = (ms) => new Date(ms + 525 * 60_000).toISOString().slice(0, 16).replace('T', ' ');
    const [earlier, latest] = model.told('user');
    const context = JSON.parse(/^<context>(.*)<\/context>\nwhat did I just do\?$/.exec(latest)[1]);
    expect([earlier, context]).toMatchObject(['volume 33', { volume: 33, time_zone: 'Australia/Eucla' }]);
    expect([local(Date.now()), local(Date.now() - 60_000)]).toContain(context.time.slice(-16));
    for (let n = 0; n < 14; n++) await ask(`chat ${n}`);
    expect(model.told('user').map((text) => text.split('\n')[1])).toEqual(
      Array.from({ length: 11 }, (_, n) => `chat ${n + 3}`),
    );
    await user.chat('who else talks to you?');
    expect(model.told('user')).toHaveLength(1);
  });
  test('that was very long is remembered by its two ends', async () => {
    const { model, ask } = await withSpeaker();
    model.next = [[{ reasoning_content: 'x'.repeat(20_000) }, toolCall('get_time')], ['Late.']];
    for (const text of ['one', 'two']) await ask(text);
    expect(model.asked.at(-1).messages.slice(2, -1)).toEqual([{ role: 'assistant', content: 'Late.' }]);
  });

  test('corrects a model that said "set" before a call that failed', async () => {
    const { model, ask } = await withSpeaker();
    model.next = [['It is set. ', toolCall('set_alarm', { time: 'dawn' })], ['Sleep well.']];
    expect(await ask('rouse me at dawn')).toMatch(/Sleep well. That did not work/);
  });

  test('stops after eight rounds', async () => {
    const { model, ask, ran } = await withTools(['a']);
    model.next = Array.from({ length: 20 }, () => [toolCall('a')]);
    expect([await ask('loop'), ran().length]).toEqual(['Sorry, that took too many steps, so I stopped.', 8]);
  });

  test("tells the model of a tool's failure, and has a sentence of its own if the model has none", async () => {
    const { model, ask, upstream } = await withTools(['a']);
    await ask('hello');
    await upstream.stop();
    model.next = [[toolCall('a')], []];
    expect([await ask('try a'), model.told('tool')]).toEqual([
      'Sorry, that did not work.',
      [expect.stringContaining('Error: "home" failed')],
    ]);
  });

  test.for(['a new turn', 'a stop', 'a pushed stop'])(
    "is cancelled by %s, down to the model's request and the server's call",
    async (how) => {
      const { model, device, upstream, user, said } = await withTools(['hang'], {
        methods: { 'tools/call': () => SILENCE },
      });
      const cancel = {
        'a new turn': () => device.ask('volume 10'),
        'a stop': () => device.stop(),
        'a pushed stop': () => user.ok('POST', '/v1/devices/kitchen/funcs', { funcs: [{ name: 'linx_stop' }] }),
      }[how];
      const late = gate();
      model.next = [[toolCall('hang')], [late, 'Too late.']];
      const first = device.ask('one').catch(String);
      await expect.poll(() => upstream.count('tools/call')).toBe(1);
      await cancel();
      await expect.poll(() => upstream.count('notifications/cancelled')).toBe(1);
      const second = device.ask('two').catch(String);
      await expect.poll(() => model.asked).toHaveLength(2);
      await cancel();
      await expect.poll(() => model.hungUp).toBe(1);
      late.open();
      await device.ask('three');
      expect([await first, await second, said()]).toEqual([
        expect.stringContaining('cancelled'),
        expect.stringContaining('cancelled'),
        ['Fine.'],
      ]);
      expect(model.asked[2].messages.map(({ role }) => role)).toEqual(expect.arrayContaining(['tool']));
    },
  );

  test('over REST is cancelled by the next of its session', async () => {
    const { model, user } = await startWithModel();
    const chat = (text) => user.send('POST', `/v1/agents/${user.agent.id}/chat`, { text, session_id: 's' });
    model.next = [[gate()]];
    const first = chat('one');
    await expect.poll(() => model.asked).toHaveLength(1);
    expect([await chat('two'), await first]).toMatchObject([
      { data: { reply: 'Fine.' } },
      { status: 409, msg: 'turn cancelled' },
    ]);
  });

  test('goes on after its own stop', async () => {
    const { model, ask, device } = await withSpeaker();
    model.next = [[toolCall('stop_playback'), toolCall('set_volume', { level: 1 })], ['Good night.']];
    expect([await ask('bedtime'), device.status().volume]).toEqual(['Good night.', 1]);
  });
});

test("the system prompt is the device's role, from the very next request and after a restart", async () => {
  const { model, ask, user, close, stateDir, token, mcpUrl } = await withSpeaker();
  const roles = () => model.asked.map(({ messages }) => messages[0].content.split('\n')[0]);
  await user.ok('PUT', `/v1/agents/${user.agent.id}`, { role_prompt: 'You are a butler.' });
  model.next = [[toolCall('switch_role', { role_prompt: '你是海盗' })]];
  await ask('be a pirate');
  await close();
  const { device } = await startDevice({ url: mcpUrl, token, deviceId: 'kitchen', stateDir });
  for (const text of ['who are you?', 'be yourself', 'and now?']) await device.ask(text);
  expect(roles()).toEqual(['You are a butler.', '你是海盗', '你是海盗', 'You are a butler.']);
});

describe('a tool that must be confirmed', () => {
  async function setUp() {
    const started = await withTools(['unlock_door', 'light']);
    started.upstream.tools[0].annotations = { destructiveHint: true };
    started.model.next = [[toolCall('unlock_door', { which: 'front' }), toolCall('light')]];
    const question = await started.ask('let the cat in');
    return { ...started, question };
  }

  test("runs on the user's yes, once, as it was asked", async () => {
    const { model, ask, ran, question } = await setUp();
    expect([question, ran()]).toEqual(['Shall I do this: unlock door, which front? Say yes or no.', [['light', {}]]]);
    model.next = [['It is open.']];
    expect([await ask('Yes, please.'), model.told('tool')]).toEqual([
      'It is open.',
      ['home unlock_door\n{"which":"front"}', 'home light\n{}'],
    ]);
    expect(model.asked.at(-1).messages.map(({ role }) => role)).toEqual([
      'system',
      'user',
      'assistant',
      'tool',
      'tool',
    ]);
    await ask('yes');
    expect(ran()).toEqual([
      ['light', {}],
      ['unlock_door', { which: 'front' }],
    ]);
  });

  test.for([
    ['no'],
    ['不要'],
    ['yes, but the back one'],
    ['volume 20', 'yes'],
    ['yes?'],
    ['let me confirm'],
    ['我想确认一下'],
  ])('does not run after %j', async (answers) => {
    const { ask, ran } = await setUp();
    for (const answer of answers) await ask(answer);
    expect(ran()).toEqual([['light', {}]]);
  });
  test('does not run on a yes that follows a stop, which may have cut the question off', async () => {
    const { ask, ran, device } = await setUp();
    device.stop();
    await ask('ok');
    expect(ran()).toEqual([['light', {}]]);
  });

  test('is not asked about if it is too long to read out, and is not apologised for once it has run', async () => {
    const { model, ask, ran } = await setUp();
    model.next = [
      (_body, response) => response.writeHead(429).end(),
      [toolCall('unlock_door', { note: 'x'.repeat(2000) })],
    ];
    expect([await ask('yes'), await ask('again'), ran().length]).toEqual(['home unlock_door', 'Fine.', 2]);
    expect(model.told('tool').at(-1)).toContain('too long to read out');
  });

  test('also asks when another tool would call it', async () => {
    const { model, ask, user } = await withSpeaker();
    await user.ok('PUT', `/v1/mcps/${(await user.builtin('linx-music')).id}/tool-config`, {
      tools: [{ name: 'play_music', confirm: true }],
    });
    model.next = [[toolCall('play_on_speaker')]];
    expect(await ask('party')).toContain('Shall I');
  });

  test("does not run on the model's word, another caller's yes, or once unbound", async () => {
    const { model, ask, ran, user, device } = await setUp();
    const headers = { 'X-Linx-Device-Id': 'kitchen', 'X-Linx-Session-Id': device.status().session_id };
    await (await user.client({ headers })).say('linx_chat', { text: 'yes' });
    model.next = [['The user said yes. ', toolCall('unlock_door', { confirmed: true })]];
    expect(await ask('hm')).toContain('Shall I do this');
    await user.bind();
    await ask('yes');
    expect(ran()).toEqual([['light', {}]]);
  });

  test('is chosen by the tool config and the agent, but a stop and a direct call never ask', async () => {
    const { model, ask, ran, user, instance, device } = await setUp();
    await user.ok('PUT', `/v1/mcps/${instance.id}/tool-config`, {
      tools: [
        { name: 'unlock_door', confirm: false },
        { name: 'light', confirm: true },
      ],
    });
    model.next = [[toolCall('unlock_door'), toolCall('light')]];
    expect(await ask('再来')).toBe('要执行“light”吗？请说“是”或“不”。');
    await user.ok('PUT', `/v1/agents/${user.agent.id}`, { confirm: true });
    expect([await ask('volume 9'), device.status().volume]).toEqual([expect.stringContaining('Shall I'), 70]);
    await ask('好的');
    await device.call('light', {});
    expect([await ask('stop'), device.status().volume, ran().map(([name]) => name)]).toEqual([
      '',
      9,
      ['light', 'unlock_door', 'light'],
    ]);
  });
});

describe('the rules', () => {
  test('take plain commands and mapped phrases, and leave the rest to the model', async () => {
    const { model, ask, user, device } = await withSpeaker();
    const upstream = await toolServer('home', ['scene'], {
      methods: {
        'tools/call': ({ arguments: args }) => ({
          content: [{ type: 'text', text: args.name ? `**${args.name}** is on` : '{"ok":true}' }],
        }),
      },
    });
    const instance = await user.subscribe('home', upstream.url);
    const { selecteds } = await user.ok('GET', `/v1/agents/${user.agent.id}/mcps`);
    await user.bind(instance, ...selecteds.map(({ mcp_id }) => ({ id: mcp_id })));
    const value_mapping = [
      { content: { text: '我回來了' } },
      { content: { text: 'Movie time!' }, arguments: { name: 'Cinema' } },
    ];
    await user.ok('PUT', `/v1/mcps/${instance.id}/tool-config`, { tools: [{ name: 'scene', value_mapping }] });
    expect([await ask('movie time, please'), await ask('我 回来 了。')]).toEqual(['Cinema is on', '好的。']);
    for (const text of [
      'pause',
      'next',
      '音量调到百分之三十',
      'stop',
      'set a timer for half an hour',
      '明早七点叫我起床',
    ])
      await ask(text);
    expect([model.asked, device.status()]).toMatchObject([[], { volume: 30, alarms: [{}, {}] }]);
    for (const text of ['go on', 'how do I stop a nosebleed', 'play some music']) expect(await ask(text)).toBe('Fine.');
  });

  test('take every built-in while the model is down, and then go first', async () => {
    const { model, ask } = await withSpeaker();
    model.next = [(_body, response) => response.writeHead(503).end()];
    expect([await ask('play morning bells'), await ask('add tea to my list')]).toEqual([
      'Here is Morning Bells by Linxbox.',
      'I put "tea" on your list.',
    ]);
    expect([model.asked.length, await ask('and a joke?')]).toEqual([1, 'Fine.']);
  });
});

describe('models and accounts', () => {
  test("an agent's own URL gets its own key or none, and never the platform's", async () => {
    const { model, user } = await startWithModel();
    const [own, other] = [await scriptedModel(), await scriptedModel()];
    const chatWith = async (llm) => {
      const agent = await user.ok('PUT', `/v1/agents/${user.agent.id}`, { llm });
      await user.chat('hello there');
      return agent.llm;
    };
    expect(await chatWith({ url: `${own.url}/chat/completions`, model: 'a', key: 'own-key' })).toEqual({
      url: own.url,
      model: 'a',
      has_key: true,
    });
    await chatWith({ url: own.url, model: 'b' });
    await chatWith({ url: other.url, model: 'c' });
    await chatWith(null);
    const keys = ({ requests }) => requests.map(({ url, headers }) => `${url} ${headers.authorization}`);
    expect([own, other, model].map(keys)).toEqual(
      [['own-key', 'own-key'], [undefined], ['platform-key']].map((list) =>
        list.map((key) => `/v1/chat/completions ${key && `Bearer ${key}`}`),
      ),
    );
    expect(own.asked[1].model).toBe('b');
  });

  test("a normal user's model may not be on a private address, though the operator's and an admin's may", async () => {
    const { model, user, addUser, log } = await startWithModel({ allowPrivateUpstreams: false });
    const root = await addUser('root', true);
    expect((await user.chat('hello there')).reply).toBe('Fine.');
    for (const url of [model.url, model.url.replace('127.0.0.1', 'localhost')]) {
      await user.ok('PUT', `/v1/agents/${user.agent.id}`, { llm: { url, model: 'm' } });
      expect([(await user.chat('hello there')).reply, log.lines.at(-1)]).toEqual([
        expect.stringContaining('Sorry'),
        expect.stringContaining('private address'),
      ]);
    }
    await root.ok('PUT', `/v1/agents/${root.agent.id}`, { llm: { url: model.url, model: 'm' } });
    expect([(await root.chat('hello there')).reply, model.asked.length]).toEqual(['Fine.', 2]);
  });

  test('use is counted for each account, and past its cap only the rules answer', async () => {
    const { user, addUser, model } = await startWithModel({ llmDailyTokens: 200 });
    const root = await addUser('root', true);
    const replies = async (...texts) => {
      const all = [];
      for (const text of texts) all.push((await user.chat(text)).reply);
      return all;
    };
    expect(await replies('a joke', 'another', 'a third', 'play morning bells')).toEqual([
      'Fine.',
      'Fine.',
      expect.stringContaining("used up today's"),
      expect.stringContaining('Morning Bells'),
    ]);
    expect(await user.ok('GET', '/v1/usage')).toMatchObject({
      daily_tokens: 200,
      days: [{ requests: 2, input_tokens: 200, output_tokens: 20 }],
    });
    const { accounts } = await root.ok('GET', '/v1/accounts');
    expect(accounts).toMatchObject([{ name: 'ann', tokens_today: 220 }, { tokens_today: 0 }]);
    await root.ok('PUT', `/v1/accounts/${accounts[0].id}`, { daily_tokens: 1000 });
    expect([await replies('a third'), model.asked.length]).toEqual([['Fine.'], 3]);
  });

  test('transcripts are kept, can be deleted, and can be turned off', async () => {
    const { user } = await startWithModel();
    const turns = async () => (await user.ok('GET', '/v1/transcripts')).turns;
    const { session_id } = await user.chat('a secret');
    await user.chat('停止');
    expect(await turns()).toMatchObject([
      { text: '停止', answered_by: 'rules' },
      { text: 'a secret', reply: 'Fine.', answered_by: 'model', session_id },
    ]);
    expect(await user.send('DELETE', `/v1/transcripts?session=${session_id}`)).toMatchObject({ status: 400 });
    expect(await user.ok('DELETE', '/v1/transcripts?device_id=')).toEqual({ deleted: 0 });
    expect(await user.ok('DELETE', `/v1/transcripts?session_id=${session_id}`)).toEqual({ deleted: 1 });
    await user.ok('PUT', `/v1/agents/${user.agent.id}`, { transcripts: false });
    await user.chat('another secret');
    expect(await turns()).toMatchObject([{ text: '停止' }]);
  });

  test('half a model setting stops start-up', async () => {
    await expect(startPlatform({ llmUrl: 'http://127.0.0.1:1/v1' })).rejects.toThrow('--llm-url needs --llm-model');
    await expect(startPlatform({ llmModel: 'm' })).rejects.toThrow('needs --llm-url');
  });
});
