import { UserError } from '../../../src/base/errors.ts';
import { isObject, type JsonObject, parseJson } from '../../../src/base/json.ts';
import * as setting from '../../../src/cli/setting.ts';
import { jsonSetting, speakerSettings } from '../../settings/settings.ts';

/** Named apart from the device's own, so that its env file gives a stranger's server none of its keys. */
export const checkSettings = {
  serverToken: setting.secret(setting.optional('token', "the server's bearer token", setting.bareToken)),
  serverHeader: speakerSettings.header,
  call: setting.repeated('tool [json]', 'call this tool, and check its result; repeatable', parseCall),
  json: jsonSetting,
};
export type CheckSettings = setting.Settings<typeof checkSettings>;

function parseCall(text: string): [string, JsonObject] {
  const [, name = '', json] = /^([^\s{]+)\s*(.*)$/s.exec(text) ?? [];
  const args = parseJson(json || '{}');
  if (!name || !isObject(args)) throw new UserError(`write it as 'TOOL {"argument": 1}'`);
  return [name, args];
}
