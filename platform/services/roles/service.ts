import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { findNamed } from '../../../src/language/fold.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { RolePreset } from '../../../src/language/services-types.ts';
import { errorResult, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { MAX_ROLE_PROMPT } from '../../../src/linx/protocol.ts';
import { asking } from '../common/dialogue.ts';
import { callerOf, type Service, tool } from '../common/service.ts';

type PresetId = keyof typeof SERVICE_TEXT.en.roles.presets;

const PRESET_IDS = Object.keys(SERVICE_TEXT.en.roles.presets) as PresetId[];
/** A preset answers to its id, and to its names in every language. */
const PRESET_NAMES = PRESET_IDS.flatMap((id) =>
  [id, ...LANGUAGES.flatMap((language) => presetIn(language, id).names)].map((name) => ({ name, id })),
);

export const rolesService: Service<undefined> = {
  id: 'roles',
  name: 'linx-roles',
  description: "Switch the speaker's role to a preset or a described one, and back",
  help: (text) => text.roles.help,
  setUp: () => undefined,
  tools: [
    tool('switch_role', {
      description: 'Change who the speaker is, until it is changed again. Give either role or role_prompt.',
      input: {
        role: z
          .string()
          .trim()
          .max(2000)
          .optional()
          .describe(`A preset (${PRESET_IDS.join(', ')}), or a description such as "a grumpy cat"`),
        role_prompt: z.string().trim().max(MAX_ROLE_PROMPT).optional().describe('A whole system prompt, used as it is'),
        preset_only: z.boolean().optional().describe('Refuse a role that is no preset'),
      },
      run({ role, role_prompt, preset_only }, { language }): CallToolResult {
        const say = SERVICE_TEXT[language].roles;
        if (role_prompt) return changeRole(role_prompt, say.described);
        if (!role) return asking(errorResult(say.which), { slots: ['role'] });
        const preset = presetCalled(role, language);
        if (preset) return changeRole(preset.prompt, say.preset(preset.names[0]));
        return preset_only ? notFound(say.noPreset(role)) : changeRole(say.prompt(role), say.described);
      },
    }),
    tool('reset_role', {
      description: "Go back to the agent's own role.",
      input: {},
      isPlainCommand: true,
      run: (_args, { language }) => changeRole('', SERVICE_TEXT[language].roles.reset),
    }),
    tool('list_roles', {
      description: 'List the preset roles.',
      input: {},
      effect: 'none',
      run(_args, { language }): CallToolResult {
        const roles = PRESET_IDS.map((id) => ({ id, name: presetIn(language, id).names[0] }));
        return textResult(SERVICE_TEXT[language].roles.list(roles.map(({ name }) => name)), { roles });
      },
    }),
  ],
  register(server: McpServer): void {
    for (const id of PRESET_IDS) {
      const { names, prompt } = presetIn('en', id);
      const otherNames = LANGUAGES.filter((each) => each !== 'en').map((each) => presetIn(each, id).names[0]);
      server.registerPrompt(id, { title: `${names[0]} (${otherNames.join(', ')})`, description: prompt }, (extra) => ({
        messages: [{ role: 'user', content: { type: 'text', text: presetIn(callerOf(extra).language, id).prompt } }],
      }));
    }
  },
};

function presetIn(language: Language, id: PresetId): RolePreset {
  return SERVICE_TEXT[language].roles.presets[id];
}

function presetCalled(role: string, language: Language): RolePreset | undefined {
  const article = Object.values(SERVICE_TEXT).find(({ roles }) => roles.article.test(role))?.roles.article;
  const found = findNamed(PRESET_NAMES, article ? role.replace(article, '') : role);
  return found && presetIn(language, found.id);
}

function changeRole(role_prompt: string, message: string): CallToolResult {
  const func: Func = { name: 'change_role', arguments: { role_prompt } };
  return funcsResult([func], message);
}
