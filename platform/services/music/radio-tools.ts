import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { findNamed } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import {
  audioUrl,
  errorResult,
  type Func,
  funcsResult,
  isNotFound,
  notFound,
  textResult,
} from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { displayName } from '../../base/fields.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import type { RadioDirectory } from './radio-directory.ts';
import type { Radio, Radios } from './radios.ts';

interface Parts {
  radios: Radios;
  directory: RadioDirectory;
}

export function playOf({ url, name }: Omit<Radio, 'id'>): Func {
  return { name: 'linx_play', arguments: { audio_url: url, title: name, live: true } };
}

export async function playSavedRadio(
  radios: Radios,
  name: string | undefined,
  { accountId, language }: Caller,
): Promise<CallToolResult> {
  const [say, saved] = [SERVICE_TEXT[language].music, await radios.list(accountId)];
  const station = name ? findNamed(saved, name) : saved[0];
  if (!station) return notFound(name ? say.noRadio(name) : say.radios(''));
  return funcsResult([playOf(station)], say.here(station.name));
}

export async function playListedRadio(
  directory: RadioDirectory,
  name: string,
  { language }: Caller,
): Promise<CallToolResult> {
  const say = SERVICE_TEXT[language].music;
  const found = await directory.search(name).catch(() => undefined);
  if (!found) return notFound(`${say.noRadio(name)} ${say.noDirectory}`);
  return found[0] ? funcsResult([playOf(found[0])], say.here(found[0].name)) : notFound(say.noRadio(name));
}

export const RADIO_TOOLS: Tool<Parts>[] = [
  tool('save_radio', {
    description: "Save a radio station's stream under a name. A station of that name is replaced.",
    input: {
      name: displayName.optional(),
      url: audioUrl.optional().describe('Leave it out for the station that is playing'),
    },
    async run(args, { accountId, language, state }, { radios }): Promise<CallToolResult> {
      const say = SERVICE_TEXT[language].music;
      const playing = !args.url && state?.playing?.live ? state.playing : undefined;
      const [name, url] = [args.name ?? displayName.safeParse(playing?.title).data, args.url ?? playing?.url];
      if (!url || !name) return errorResult(say.whichStation);
      try {
        await radios.save(accountId, { name, url });
        return textResult(say.saved(name));
      } catch (error) {
        if (!(error instanceof LimitReached)) throw error;
        return errorResult(say.tooMany(error.limit));
      }
    },
  }),
  tool('play_radio', {
    description: 'Play a radio station: a saved one, or else one from the public directory.',
    input: { name: optionalWords('The station. Leave it out for the first one saved') },
    isPerSpeaker: true,
    async run({ name }, caller, { radios, directory }): Promise<CallToolResult> {
      const saved = await playSavedRadio(radios, name, caller);
      // Words that may as well be a song's are not sent out of the house.
      return name && isNotFound(saved) && !caller.isGuess ? playListedRadio(directory, name, caller) : saved;
    },
  }),
  tool('list_radios', {
    description: 'List the saved radio stations.',
    input: {},
    effect: 'none',
    async run(_args, { accountId, language }, { radios: stations }): Promise<CallToolResult> {
      const say = SERVICE_TEXT[language].music;
      const radios = (await stations.list(accountId)).map(({ name, url }) => ({ name, url }));
      return textResult(say.radios(say.join(radios.map(({ name }) => name))), { radios });
    },
  }),
  tool('delete_radio', {
    description: 'Delete a saved radio station.',
    input: { name: displayName },
    effect: 'destructive',
    async run({ name }, { accountId, language }, { radios: stations }): Promise<CallToolResult> {
      const station = findNamed(await stations.list(accountId), name);
      if (!station) return notFound(SERVICE_TEXT[language].music.noRadio(name));
      await stations.delete(accountId, station.id);
      return textResult(SERVICE_TEXT[language].music.deleted(station.name));
    },
  }),
];
