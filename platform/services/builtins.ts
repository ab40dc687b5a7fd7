import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { Language } from '../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../src/language/packs.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { BuiltinServer } from '../gateway/sources/single.ts';
import type { Builtin } from '../registry/store/builtins.ts';
import type { GroupParts } from './announcements/send.ts';
import { announcementsService } from './announcements/service.ts';
import { calculatorService } from './calculator/service.ts';
import { withoutDialogue } from './common/dialogue.ts';
import { callerOf, type Service, type ServiceParts, type Tool, type ToolTraits } from './common/service.ts';
import type { Memories } from './memory/memories.ts';
import { memoryService } from './memory/service.ts';
import { type Music, musicService } from './music/service.ts';
import type { News } from './news/news.ts';
import { newsService } from './news/service.ts';
import { playerService } from './player/service.ts';
import { rolesService } from './roles/service.ts';
import type { Lists } from './schedule/lists.ts';
import { scheduleService } from './schedule/service.ts';
import { weatherService } from './weather/service.ts';

/** The platform makes these itself, because other parts use them too. */
interface SharedParts extends GroupParts, Omit<News, 'log'> {
  music: Music;
  lists: Lists;
  memories: Memories;
  cluster: Cluster;
}

/** Every built-in service, in the order in which the answer to "help" names them. Add a new one here. */
const SERVICES: readonly Service<unknown, SharedParts>[] = [
  musicService,
  scheduleService,
  playerService,
  weatherService,
  newsService,
  announcementsService,
  calculatorService,
  memoryService,
  rolesService,
];

/** A tool's traits. `service` is null for a server that is not built in, whose tools have none. */
export function traitsOf(service: string | null, toolName: string): ToolTraits & Pick<Tool<unknown>, 'effect'> {
  return SERVICES.find(({ id }) => id === service)?.tools.find(({ name }) => name === toolName) ?? {};
}

export function nameOfService(service: string): string {
  return SERVICES.find(({ id }) => id === service)?.name ?? service;
}

/** What each of the bound services can do, in words that complete "I can …". */
export function helpPhrases(language: Language, isBound: (service: string) => boolean): string[] {
  return SERVICES.filter(({ id }) => isBound(id)).map((service) => service.help(SERVICE_TEXT[language]));
}

/** Sets the services up for one platform, as MCP servers for the gateway and entries for the store. */
export function setUpServices(parts: ServiceParts & SharedParts): (BuiltinServer & Builtin)[] {
  return SERVICES.map((service) => {
    const { id, name, description } = service;
    const state = service.setUp(parts);
    const register = (server: McpServer): void => {
      for (const tool of service.tools) registerTool(server, tool, state);
      service.register?.(server, state);
    };
    return { id, name, description, register };
  });
}

function registerTool<State>(server: McpServer, tool: Tool<State>, state: State): void {
  const { name, description, input: inputSchema, effect } = tool;
  const annotations = {
    readOnlyHint: effect === 'none',
    destructiveHint: effect === 'destructive',
    openWorldHint: false,
  };
  server.registerTool(name, { description, inputSchema, annotations }, async (args, extra) => {
    const caller = callerOf(extra);
    const result = await tool.run(args, caller, state, extra.signal);
    return caller.isInTurn ? result : withoutDialogue(result);
  });
}
