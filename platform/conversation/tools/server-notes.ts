import { setTimeout as sleep } from 'node:timers/promises';
import { isObject } from '../../../src/base/json.ts';
import { shorten } from '../../../src/base/text.ts';
import type { AgentServer } from '../../gateway/agent-server.ts';
import type { Call } from '../../gateway/core/source.ts';
import type { Upstream } from '../../gateway/instances/upstream.ts';

/** The characters of one server's instructions, and of all that stand in the system message. */
const [MAX_INSTRUCTIONS, MAX_IN_SYSTEM] = [2000, 3000];
/** Home Assistant's prompt lists a home's devices. This is about 200 of them. */
const MAX_HOME_PROMPT = 16_000;
const [HOME_PROMPT_MS, HOME_WAIT_MS] = [60_000, 3000];
const HOME_TOOL = /(Hass[A-Z]\w+|GetLiveContext)$/;

/** What an agent's servers tell its model, each text marked as its server's. */
export interface ServerNotes {
  inSystem: string[];
  /** Those for which the system message has no room. Each goes with its instance's first result. */
  later: Map<Upstream, string>;
}

const homePrompts = new WeakMap<Upstream['server'], { text: Promise<string>; at: number }>();

/** Call this once the agent's tools have been listed. */
export async function serverNotes(agent: AgentServer, call: Call): Promise<ServerNotes> {
  const notes: ServerNotes = { inSystem: [], later: new Map() };
  const read = agent.members
    .filter(({ isOurs }) => !isOurs)
    .map(async (upstream) => ({
      upstream,
      own: (await upstream.server.instructions?.(call)) ?? [],
      home: await homePromptOf(upstream, call),
    }));
  let left = MAX_IN_SYSTEM;
  for (const { upstream, own, home } of await Promise.all(read)) {
    const { name } = upstream.spec;
    const told = own.map(({ server = name, text }) => marked(server, shorten(text, MAX_INSTRUCTIONS))).join('\n');
    if (told.length > left) notes.later.set(upstream, shorten(told, 2 * MAX_IN_SYSTEM));
    else if (told) {
      notes.inSystem.push(told);
      left -= told.length;
    }
    if (home) notes.inSystem.push(marked(name, home));
  }
  return notes;
}

/** A server's text must not be able to close the tag, and go on as ours. */
export function marked(server: string, text: string): string {
  return `<server name=${JSON.stringify(server.replace(/[<>]/g, ''))}>\n${text.trim().replace(/<(?=\s*\/?\s*server)/gi, '‹')}\n</server>`;
}

/** Home Assistant names a home's devices and areas in a prompt, and not in its tools. Empty for any other server. */
async function homePromptOf(upstream: Upstream, call: Call): Promise<string> {
  const { server, spec } = upstream;
  const isHome =
    spec.serverId === 'home-assistant' ||
    [...(await upstream.list('tools', call)).keys()].some((name) => HOME_TOOL.test(name));
  if (!isHome) return '';
  // Piped servers differ from caller to caller, so only a remote one's prompt is kept.
  const known = spec.target ? homePrompts.get(server) : undefined;
  const isFresh = known && performance.now() - known.at < HOME_PROMPT_MS;
  const text = isFresh ? known.text : fetchHomePrompt(upstream, call).catch(() => known?.text ?? '');
  if (!isFresh && spec.target) homePrompts.set(server, { text, at: performance.now() });
  return Promise.race([text, sleep(HOME_WAIT_MS, '', { ref: false })]);
}

async function fetchHomePrompt({ server }: Upstream, { caller, hops }: Call): Promise<string> {
  const prompts = [...(await server.list('prompts', { caller, hops })).values()];
  const prompt = prompts.find(
    ({ name, description }) => name === 'Assist' || /prompt for Home Assistant/i.test(String(description)),
  );
  if (!prompt) return '';
  const { messages } = await server.request('prompts/get', { name: prompt.name, arguments: {} }, { caller, hops });
  const texts = [messages]
    .flat()
    .filter(isObject)
    .map(({ content }) => (isObject(content) && typeof content.text === 'string' ? content.text : ''));
  return [...shorten(texts.join('\n').trim(), MAX_HOME_PROMPT)].join('');
}
