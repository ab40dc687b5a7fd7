import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../../src/base/json.ts';
import { MAX_TURN_TEXT } from '../../../src/linx/protocol.ts';
import { EMBEDDING } from '../../../src/speech/catalog.ts';
import { pull } from '../../../src/speech/pull.ts';
import { benchDir, median, printTable } from '../harness.ts';
import { ServedPlatform } from '../platform.ts';
import { rowsOf, STATE } from '../understanding/bench.ts';
import { meaningOf } from '../understanding/labels.ts';
import { MODELS } from '../voice/speakers.ts';
import { readRequests } from './requests.ts';

const [OTHER_TOOLS, SERVERS] = [1000, 20];
/** Long enough for a slow machine to embed every tool. */
const WARM_UP_MS = 30_000;

interface Trial {
  group: string;
  text: string;
  /** Any of these will do. */
  needed: string[];
}

interface Outcome extends Trial {
  isShown: boolean;
  shown: number;
}

/**
 * How often the tool that a request needs is in the model's first request, with 1,000 tools bound beside the built-in
 * ones. `labelled` are files for `understanding`, whose requests need built-in tools.
 */
export async function benchTools(bfclDir: string, labelled: string[], showsMisses: boolean): Promise<void> {
  const { tools, requests } = readRequests(bfclDir, OTHER_TOOLS);
  await pull([EMBEDDING], MODELS);
  const peers = await servePeers(tools);
  const trials: Trial[] = [
    ...requests.map(({ text, needed, byUsers, isHeldOut }) => ({
      text: text.slice(0, MAX_TURN_TEXT),
      needed: [needed],
      group: `${isHeldOut ? 'held out' : 'tuned on'}, by ${byUsers ? 'users' : 'authors'}`,
    })),
    ...labelled.flatMap((path, file) =>
      rowsOf(path)
        .map(({ label, sentence }) => ({ text: sentence, ...meaningOf(label, []) }))
        .filter(({ group }) => group === 'served')
        .map(({ text, tools }) => ({ text, needed: tools, group: `built-in, file ${file + 1}` })),
    ),
  ];
  const setups = {
    'by meaning and words': ['--models-dir', MODELS.modelsDir],
    'by words alone': [],
    'by meaning and words, context 16,384': ['--models-dir', MODELS.modelsDir, '--llm-context', '16384'],
  };
  for (const [title, flags] of Object.entries(setups)) {
    const platform = await ServedPlatform.start(benchDir(), [
      ...flags,
      '--llm-url',
      peers.url,
      '--llm-model',
      'bench',
      '--weather-url',
      peers.url,
    ]);
    const agent = await platform.agent(...Array.from({ length: SERVERS }, (_, at) => `${peers.url}/${at}`));
    const shownFor = async (text: string): Promise<string[] | undefined> => {
      peers.shown = undefined;
      await platform.api('POST', `/v1/agents/${agent}/chat`, { text, state: STATE });
      return peers.shown;
    };
    await shownFor('Hello there, how are you?');
    if (flags.length > 0) await sleep(WARM_UP_MS);
    const outcomes: Outcome[] = [];
    for (const trial of trials) {
      // A plain command never reaches the model. That is right only for a built-in tool, and is then not counted.
      const shown = (await shownFor(trial.text)) ?? (trial.group.startsWith('built-in') ? undefined : []);
      if (shown)
        outcomes.push({ ...trial, isShown: trial.needed.some((name) => shown.includes(name)), shown: shown.length });
    }
    await platform.stop();
    report(title, outcomes, showsMisses);
  }
}

function report(title: string, outcomes: Outcome[], showsMisses: boolean): void {
  const groups = [...new Set(['held out', 'tuned on', ...outcomes.map(({ group }) => group)])].sort();
  printTable(
    `The needed tool is shown (goal 95%): ${title}`,
    groups.map((name) => {
      const some = outcomes.filter(({ group }) => group.startsWith(name));
      const share = (100 * some.filter(({ isShown }) => isShown).length) / some.length;
      return {
        requests: name,
        count: String(some.length),
        shown: `${share.toFixed(1)}%`,
        'tools in a request': String(median(some.map(({ shown }) => shown))),
      };
    }),
  );
  if (!showsMisses) return;
  for (const { text, needed } of outcomes.filter(({ isShown, group }) => !isShown && !group.startsWith('held out')))
    console.log(`${needed[0]}: ${text.replace(/\s+/g, ' ').slice(0, 120)}`);
}

/** One port serves the tools, as several MCP servers, and a chat model that only notes which tools it is shown. */
async function servePeers(tools: JsonObject[]): Promise<{ url: string; shown: string[] | undefined }> {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const body = (await json(request)) as { id?: unknown; method?: string; tools?: { function: { name: string } }[] };
    if (request.url === '/chat/completions') {
      peers.shown = body.tools?.map((tool) => tool.function.name);
      return void response.end(`data: ${JSON.stringify({ choices: [{ delta: { content: 'Fine.' } }] })}\n\n`);
    }
    const [at, each] = [Number(request.url?.slice(1)), tools.length / SERVERS];
    const welcome = {
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: 'tools', version: '1' },
    };
    const result = body.method === 'tools/list' ? { tools: tools.slice(at * each, (at + 1) * each) } : welcome;
    response
      .writeHead(200, { 'Content-Type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id: body.id, result }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const peers = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    shown: undefined as string[] | undefined,
  };
  return peers;
}
