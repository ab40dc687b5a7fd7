import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { DAY_SECONDS, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { MAX_TURN_TEXT } from '../../../src/linx/protocol.ts';
import { asking, undoneBy } from '../common/dialogue.ts';
import { type Service, tool } from '../common/service.ts';
import { PLAY_TOOLS, speaker } from './play-tools.ts';
import { type GroupParts, noSpeaker, type Parts, send, speakersCalled } from './send.ts';

export const announcementsService: Service<Parts, GroupParts> = {
  id: 'announcements',
  name: 'linx-announcements',
  description: 'Say or play something on another of your speakers, on a group, or on all',
  help: (text) => text.announcements.help,
  setUp: (parts) => parts,
  tools: [
    tool('announce', {
      description: "Say a message on another of the user's speakers, or on all.",
      input: {
        text: z.string().trim().max(MAX_TURN_TEXT).optional(),
        speaker,
        addressed: z
          .string()
          .max(MAX_TURN_TEXT)
          .optional()
          .describe("In place of both: a message that starts with the speaker's name"),
      },
      async run({ text = '', speaker: name, addressed }, caller, parts): Promise<CallToolResult> {
        const named = addressed
          ? [...(await parts.devices.links(caller.accountId)), ...(await parts.groups.list(caller.accountId))]
              .sort((a, b) => b.name.length - a.name.length)
              .find((each) => addressed.startsWith(each.name))
          : undefined;
        const message = named ? messageIn(addressed?.slice(named.name.length) ?? '') : text;
        const say = SERVICE_TEXT[caller.language].announcements;
        if (addressed && !named && !message) return notFound(say.noSpeaker(addressed));
        if (!message) return asking(notFound(say.noText), { slots: ['text'] });
        const targets = await speakersCalled(parts, caller, named?.name ?? name);
        return targets.length > 0
          ? send(parts.devices, targets, caller, () => textResult(message))
          : noSpeaker(name, caller);
      },
    }),
    ...PLAY_TOOLS,
    tool('set_do_not_disturb', {
      description: 'Hold announcements back on this speaker, or let them through again. Alarms still ring.',
      input: {
        on: z.boolean().default(true),
        seconds: z
          .number()
          .min(0)
          .max(7 * DAY_SECONDS)
          .optional(),
      },
      isPlainCommand: true,
      isPerSpeaker: true,
      changeable: ['duration'],
      run({ on, seconds }, { language, state }): CallToolResult {
        const { announcements: say, schedule } = SERVICE_TEXT[language];
        const wasOn = state?.do_not_disturb === true;
        if (state && !on && !wasOn) return notFound(say.notQuiet);
        const func: Func = { name: 'linx_do_not_disturb', arguments: { on, ...(seconds && { seconds }) } };
        const said = on ? say.quiet(seconds ? schedule.duration(seconds) : undefined) : say.notQuiet;
        return undoneBy(funcsResult([func], said), { funcs: [{ name: func.name, arguments: { on: wasOn } }] });
      },
    }),
    tool('list_speakers', {
      description: "List the user's speakers.",
      input: {},
      effect: 'none',
      async run(_args, { accountId, language }, { devices }): Promise<CallToolResult> {
        const say = SERVICE_TEXT[language].announcements;
        const speakers = (await devices.list(accountId)).map(({ name, online }) => ({ name, online }));
        const names = speakers.map(({ name, online }) => (online ? name : say.offline(name)));
        return textResult(names.length > 0 ? say.speakers(names) : say.none, { speakers });
      },
    }),
  ],
};

/** Takes the message from what follows a speaker's name, in whichever language that is. */
function messageIn(afterName: string): string {
  const lengths = Object.values(SERVICE_TEXT).map(
    ({ announcements }) => announcements.afterSpeakerName.exec(afterName)?.[0].length ?? 0,
  );
  return afterName.slice(Math.max(...lengths));
}
