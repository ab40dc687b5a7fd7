// Carries out a request for the smart home with the tools of Home Assistant's MCP server.
import type { JsonObject } from '../../src/base/json.ts';
import { RULES, SERVICE_TEXT } from '../../src/language/packs.ts';
import { errorResult, refusalOf, textResult, wordsOf } from '../../src/linx/funcs.ts';
import type { Upstream } from '../gateway/instances/upstream.ts';
import type { ToolRequest } from './conversations.ts';
import { type Entity, entitiesIn } from './home/entities.ts';
import { isWindowCovering, selected, type Target, targetsOf, type Wanted } from './home/targets.ts';
import { awaitApproval, describe, plan, run } from './planned-call.ts';
import { shortName } from './rooms.ts';
import { failure } from './spoken-result.ts';
import type { Turn } from './turn.ts';
import { interpreterOf } from './understanding/interpreter.ts';

const TOOLS: Record<string, string> = {
  on: 'HassTurnOn',
  open: 'HassTurnOn',
  scene: 'HassTurnOn',
  off: 'HassTurnOff',
  close: 'HassTurnOff',
  temperature: 'HassClimateSetTemperature',
  state: 'GetLiveContext',
};
const LIGHT_TOOL = 'HassLightSet';
const VACUUM_TOOLS: Record<string, string> = { on: 'HassVacuumStart', off: 'HassVacuumReturnToBase' };
const BRIGHTNESS_STEP = 25;
const LEAST_BRIGHTNESS = 5;
const MAX_TOLD = 6;
/** How Home Assistant says that it selected nothing, before version 2026 and since. */
const NO_MATCH = /MatchFailed|\(given /;

interface Request extends Wanted {
  level?: number;
  colour?: string;
}

/** The bound instance that has Home Assistant's tools, and what it calls each. Newer versions put a prefix before. */
interface Home {
  upstream: Upstream;
  nameOf(tool: string): string | undefined;
}

/** How to carry the request out, or undefined if no Home Assistant is bound. */
export async function byHome(
  turn: Turn,
  { args, language }: ToolRequest,
): Promise<{ tool: string; run(turn: Turn): Promise<JsonObject> } | undefined> {
  const [home, request] = [await homeOf(turn), args as unknown as Request];
  const tool = TOOLS[request.action] ?? LIGHT_TOOL;
  const act = (acting: Turn): Promise<JsonObject> => {
    acting.useLanguage(RULES[language]);
    return control(acting, home as Home, request);
  };
  return home && { tool: home.nameOf(tool) ?? tool, run: act };
}

async function homeOf({ context: { agent, call } }: Turn): Promise<Home | undefined> {
  const isTool = (tool: string) => (name: string) => name.endsWith(tool);
  const shown = [...(await agent.source.list('tools', call)).keys()].find(isTool('HassTurnOn'));
  if (!shown) return undefined;
  const { upstream } = await agent.toolNamed(shown, call);
  const names = [...(await upstream.list('tools', call)).keys()];
  return { upstream, nameOf: (tool) => names.find(isTool(tool)) };
}

async function control(turn: Turn, home: Home, request: Request): Promise<JsonObject> {
  const [{ call, devices, conversation }, { action, thing, room, level, colour }] = [turn.context, request];
  const { accountId, deviceId, deviceRef, language } = call.caller;
  const say = SERVICE_TEXT[language].home;
  const ask = (slot: keyof Request, question: string): JsonObject => {
    const onAnswer = async (next: Turn): Promise<JsonObject | undefined> => {
      const { reader, fragments } = interpreterOf(next.context.grammar.language);
      const { text } = next.context;
      const added = reader.read(text).some(({ guess }) => !guess)
        ? undefined
        : fragments.read(reader.forms(text).at(-1) ?? '', [slot]);
      return added && control(next, home, { ...request, ...added.args });
    };
    turn.ask({ tool: home.nameOf(TOOLS[action] ?? LIGHT_TOOL) ?? '', onAnswer });
    return textResult(question);
  };
  if (level === undefined && (action === 'brightness' || action === 'temperature')) return ask('level', say.whichLevel);
  if (!colour && action === 'colour') return ask('colour', say.whichColour);
  if (!thing && (action === 'scene' || (!room && (action === 'on' || action === 'off'))))
    return ask('thing', say.whichThing);

  conversation.last = {};
  const entities = await entitiesOf(turn, home, action === 'state');
  if (action === 'state' && !thing && !room)
    return tell(
      entities.filter(({ state }) => state === 'on'),
      turn,
    );
  const [speaker] = deviceRef ? await devices.links(accountId, deviceId) : [];
  const targets = targetsOf(request, speaker && shortName(speaker.name), entities);
  if (targets.length === 0) return ask('room', say.whichRoom);
  const missing = errorResult(say.noThing([room, thing].filter(Boolean).join(' ') || (targets[0]?.area ?? '')));
  const known = targets.find((target) => selected(entities, target).length > 0);
  if (action === 'state') return known ? tell(selected(entities, known), turn) : missing;
  const result = await tryTargets(turn, home, request, known ? [known] : targets, entities);
  const isRoomUnknown = !room && targets.every(({ area }) => area?.toLowerCase() === shortName(speaker?.name ?? ''));
  return result ?? (isRoomUnknown ? ask('room', say.whichRoom) : missing);
}

/** What is exposed, where that may be read with no question. Unless it was asked for, the call is not reported. */
async function entitiesOf(turn: Turn, { upstream, nameOf }: Home, isAsked: boolean): Promise<Entity[]> {
  const name = nameOf('GetLiveContext');
  const planned = name === undefined ? undefined : await plan({ upstream, name, args: {} }, turn);
  if (!planned || planned.asksFirst === 'tool') return [];
  const result = await run(planned, turn).catch((error) => failure(turn, error));
  if (!isAsked) turn.calls.pop();
  return entitiesIn(result);
}

/** Calls the tool for each target in turn, until one matches something. Undefined if none does. */
async function tryTargets(
  turn: Turn,
  home: Home,
  request: Request,
  [target, ...others]: Target[],
  entities: Entity[],
): Promise<JsonObject | undefined> {
  if (!target) return undefined;
  const say = SERVICE_TEXT[turn.context.grammar.language].home;
  const things = selected(entities, target);
  const isVacuum = String(target.domain) === 'vacuum' || things[0]?.domain === 'vacuum';
  const name = home.nameOf((isVacuum ? VACUUM_TOOLS : TOOLS)[request.action] ?? LIGHT_TOOL);
  if (!name) return errorResult(say.failed);
  const { domain: _, ...anyDomain } = target;
  const args = {
    ...(isVacuum || request.action === 'temperature' ? anyDomain : target),
    ...settingsOf(request, things),
  };
  const planned = await plan({ upstream: home.upstream, name, args }, turn);
  const act = async (acting: Turn): Promise<JsonObject | undefined> => {
    const result = await run(planned, acting).catch((error) => failure(acting, error));
    if (!refusalOf(result)) return textResult(say.done);
    // Home Assistant has done nothing when it says this, so another reading may be tried.
    return NO_MATCH.test(wordsOf(result))
      ? tryTargets(acting, home, request, others, entities)
      : errorResult(say.failed);
  };
  // Home Assistant marks every tool as destructive, as each could unlock a door. These calls select nothing like that,
  // but for a cover that is not known to be a blind. So only that asks, or what the owner has set to ask.
  const isBlind = target.device_class !== undefined || (things.length > 0 && things.every(isWindowCovering));
  const mayOpenDoor = request.action === 'open' && !isBlind;
  if (!turn.context.profile.confirm && !(planned.tool.settings?.confirm ?? mayOpenDoor)) return act(turn);
  awaitApproval([planned], turn, async (next) => (await act(next)) ?? errorResult(say.failed));
  return textResult(turn.sentences.confirm(describe(planned, turn)));
}

function settingsOf({ action, level, colour = '' }: Request, things: Entity[]): JsonObject {
  if (action === 'temperature') return { temperature: level };
  if (action === 'colour') return colourOf(colour);
  if (action !== 'brightness' && action !== 'brighter' && action !== 'dimmer') return {};
  // Home Assistant tells a brightness from 0 to 255, and takes one in percent.
  const levels = things.map(({ state, attributes }) =>
    state === 'on' ? Number(attributes?.brightness ?? 255) / 2.55 : 0,
  );
  const now = levels.length > 0 ? Math.max(...levels) : 50;
  const stepped = Math.max(LEAST_BRIGHTNESS, now + (action === 'dimmer' ? -BRIGHTNESS_STEP : BRIGHTNESS_STEP));
  return { brightness: Math.round(Math.min(100, level ?? stepped)) };
}

function colourOf(said: string): JsonObject {
  const packs = Object.values(SERVICE_TEXT).map(({ home }) => home);
  const [kelvin] = packs.flatMap(({ whites }) => Object.entries(whites)).find(([, words]) => words.test(said)) ?? [];
  const known = packs.flatMap(({ colours }) => Object.entries(colours)).findLast(([name]) => said.includes(name));
  return kelvin ? { temperature: Number(kelvin) } : { color: known?.[1] ?? said.toLowerCase() };
}

function tell(things: Entity[], { context }: Turn): JsonObject {
  const say = SERVICE_TEXT[context.grammar.language].home;
  const states = things
    .slice(0, MAX_TOLD)
    .map(({ names, state, attributes: { current_temperature, unit_of_measurement } = {} }) => {
      const named = `${Object.hasOwn(say.stateNames, state) ? say.stateNames[state] : state.replaceAll('_', ' ')}${unit_of_measurement ?? ''}`;
      return {
        name: names[0] ?? '',
        state: current_temperature ? say.measured(named, String(current_temperature)) : named,
      };
    });
  return textResult(say.states(states) || say.nothingOn);
}
