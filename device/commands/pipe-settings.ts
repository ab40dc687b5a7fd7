import { UserError } from '../../src/base/errors.ts';
import { logLevelSetting } from '../../src/cli/command.ts';
import * as setting from '../../src/cli/setting.ts';
import { serversSetting } from '../settings/settings.ts';

export const pipeSettings = {
  url: setting.secret(setting.required('url', "the proxy's endpoint, or with --api-key the platform", parseProxyUrl)),
  apiKey: setting.secret(setting.optional('key', 'an API key, to get the endpoint and renew it', setting.bareToken)),
  servers: serversSetting,
  name: setting.optional('name', "what the command's server is called (default: what it calls itself)", String),
  logLevel: logLevelSetting('info'),
};

function parseProxyUrl(text: string): URL {
  if (/^(ws|http)s?:\/\//i.test(text) && URL.canParse(text)) return new URL(text.replace(/#.*/, ''));
  throw new UserError(
    'use the wss_endpoint from GET /v1/mcpproxy/token, such as ws://192.168.1.20:8790/v1/mcpproxy/connect?token=…',
  );
}
