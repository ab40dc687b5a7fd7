import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { findNamed } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { audioUrl, errorResult, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { displayName } from '../../base/fields.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import type { Radio, Radios } from './radios.ts';

export function playOf({ url, name }: Radio): Func {
  return { name: 'linx_play', arguments: { audio_url: url, title: name } };
}

export async function playRadio(
  radios: Radios,
  name: string | undefined,
  { accountId, language }: Caller,
): Promise<CallToolResult> {
  const [say, saved] = [SERVICE_TEXT[language].music, await radios.list(accountId)];
  const station = name ? findNamed(saved, name) : saved[0];
  if (!station) return notFound(name ? say.noRadio(name) : say.radios(''));
  return funcsResult([playOf(station)], say.here(station.name));
}

export const RADIO_TOOLS: Tool<{ radios: Radios }>[] = [
  tool('save_radio', {
    description: "Save a radio station's stream under a name. A station of that name is replaced.",
    input: { name: displayName, url: audioUrl },
    async run({ name, url }, { accountId, language }, { radios: stations }): Promise<CallToolResult> {
      try {
        await stations.save(accountId, { name, url });
        return textResult(SERVICE_TEXT[language].music.saved(name));
      } catch (error) {
        if (!(error instanceof LimitReached)) throw error;
        return errorResult(SERVICE_TEXT[language].music.tooMany(error.limit));
      }
    },
  }),
  tool('play_radio', {
    description: 'Play a saved radio station.',
    input: { name: optionalWords('The station. Leave it out for the first one saved') },
    isPerSpeaker: true,
    run: ({ name }, caller, { radios }) => playRadio(radios, name, caller),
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
