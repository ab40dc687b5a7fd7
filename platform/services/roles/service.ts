import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { findNamed } from '../../../src/language/fold.ts';
import type { Language } from '../../../src/language/languages.ts';
import { errorResult, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { MAX_ROLE_PROMPT } from '../../../src/linx/protocol.ts';
import { addTool, callerOf, type Service } from '../common/service.ts';
import { PRESETS, type Preset } from './presets.ts';

const en = {
  which: 'Which role?',
  preset: (name: string): string => `I am your ${name} now.`,
  described: 'I have taken on that role.',
  reset: 'I am myself again.',
  noPreset: (name: string): string => `I have no role called ${name}.`,
  list: (names: string[]): string =>
    `I can be your ${new Intl.ListFormat('en', { type: 'disjunction' }).format(names)}, or any role that you describe.`,
  prompt: (role: string): string =>
    `You are ${role.replace(/[.!]+$/, '')}. Stay in this role, and answer in short spoken sentences.`,
};
const WORDS: Record<Language, typeof en> = {
  en,
  zh: {
    which: '要切换成什么角色？',
    preset: (name) => `好的，我现在是${name}。`,
    described: '切换角色成功。',
    reset: '已恢复默认角色。',
    noPreset: (name) => `没有叫“${name}”的角色。`,
    list: (names) => `我可以当${names.join('、')}，也可以扮演你描述的任何角色。`,
    prompt: (role) => `你是${role.replace(/[。！]+$/, '')}。请始终保持这个角色，用简短的口语回答。`,
  },
};

const NAMED = PRESETS.flatMap((preset) =>
  [preset.id, ...Object.values(preset.names).flat()].map((name) => ({ name, preset })),
);

export const rolesService: Service = {
  id: 'roles',
  name: 'linx-roles',
  description: "Switch the speaker's role to a preset or a described one, and back",
  register(server: McpServer): void {
    addTool(server, 'switch_role', {
      description: 'Change who the speaker is, until it is changed again. Give either role or role_prompt.',
      input: {
        role: z
          .string()
          .trim()
          .max(2000)
          .optional()
          .describe(`A preset (${PRESETS.map(({ id }) => id).join(', ')}), or a description such as "a grumpy cat"`),
        role_prompt: z.string().trim().max(MAX_ROLE_PROMPT).optional().describe('A whole system prompt, used as it is'),
        preset_only: z.boolean().optional().describe('Refuse a role that is no preset'),
      },
      run({ role, role_prompt, preset_only }, { language }): CallToolResult {
        const say = WORDS[language];
        if (role_prompt) return changeRole(role_prompt, say.described);
        if (!role) return errorResult(say.which);
        const preset = presetCalled(role);
        if (preset) return changeRole(preset.prompt[language], say.preset(preset.names[language][0]));
        return preset_only ? notFound(say.noPreset(role)) : changeRole(say.prompt(role), say.described);
      },
    });
    addTool(server, 'reset_role', {
      description: "Go back to the agent's own role.",
      input: {},
      run: (_args, { language }) => changeRole('', WORDS[language].reset),
    });
    addTool(server, 'list_roles', {
      description: 'List the preset roles.',
      input: {},
      effect: 'none',
      run(_args, { language }): CallToolResult {
        const roles = PRESETS.map(({ id, names }) => ({ id, name: names[language][0] }));
        return textResult(WORDS[language].list(roles.map(({ name }) => name)), { roles });
      },
    });
    for (const { id, names, prompt } of PRESETS) {
      server.registerPrompt(id, { title: `${names.en[0]} (${names.zh[0]})`, description: prompt.en }, (extra) => ({
        messages: [{ role: 'user', content: { type: 'text', text: prompt[callerOf(extra).language] } }],
      }));
    }
  },
};

function presetCalled(role: string): Preset | undefined {
  return findNamed(NAMED, role.replace(/^((an?|my)\s+|一[个位名]|我的)/i, ''))?.preset;
}

function changeRole(role_prompt: string, message: string): CallToolResult {
  const func: Func = { name: 'change_role', arguments: { role_prompt } };
  return funcsResult([func], message);
}
