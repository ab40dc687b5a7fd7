import { existsSync, statSync } from 'node:fs';
import { isIP } from 'node:net';
import { UserError } from '../../src/base/errors.ts';
import { logLevelSetting } from '../../src/cli/command.ts';
import { envName, flagName } from '../../src/cli/resolve.ts';
import * as setting from '../../src/cli/setting.ts';
import { isWyoming, parseApiBase, parseBaseUrl } from './base-url.ts';
import { parseCaps } from './default-caps.ts';
import { MAX_CONTEXT_TOKENS, MIN_CONTEXT_TOKENS, parseExtraBody } from './extra-body.ts';
import { speechSettings } from './speech-settings.ts';

export const dataDirSetting = setting.withDefault(
  'dir',
  "the platform's database and key",
  setting.path,
  setting.DEFAULT_DATA_DIR,
);

export const databaseUrlParser = setting.matching(
  /^postgres(ql)?:\/\/\S+$/i,
  'use a URL such as postgres://linx:PASSWORD@127.0.0.1/linx',
);

/** Where what is stored lies. */
export const storageSettings = {
  dataDir: dataDirSetting,
  databaseUrl: setting.secret(
    setting.optional('url', "a PostgreSQL database, in place of the data folder's", databaseUrlParser),
  ),
  secretKeyFile: setting.optional(
    'file',
    "for --database-url: 32 or more random bytes (default: the data folder's secret.key)",
    setting.path,
  ),
};

export const platformSettings = {
  ...storageSettings,
  natsUrl: setting.secret(
    setting.optional('urls', 'NATS, which makes this one node of several on a --database-url', parseNatsUrls),
  ),
  host: setting.withDefault(
    'address',
    'the address to listen on; 0.0.0.0 admits other machines',
    setting.matching(
      /^([\w.-]+|[\da-f:.]*:[\da-f.]*:[\da-f:.]*)$/i,
      'use a bare address, such as 127.0.0.1 or 0.0.0.0',
    ),
    '127.0.0.1',
  ),
  port: setting.withDefault('port', 'the port to listen on; 0 picks a free one', setting.integerIn(0, 65_535), '8790'),
  tlsPort: setting.optional(
    'port|off',
    'the port for HTTPS (default: --port plus one, unless --host is loopback)',
    (text): number | 'off' => (/^off$/i.test(text) ? 'off' : setting.integerIn(0, 65_535)(text)),
  ),
  tlsCert: setting.optional('file', "a certificate chain in PEM (default: the platform's own)", setting.path),
  tlsKey: setting.optional('file', "that certificate's private key, in PEM", setting.path),
  publicUrl: setting.optional('url', 'the base of generated URLs (default: what each client dialled)', parseBaseUrl),
  mdns: setting.withDefault(
    'on|off',
    'let new devices find a platform that admits other machines',
    setting.oneOf(['on', 'off']),
    'on',
  ),
  trustProxy: setting.optional('addresses', 'reverse proxies whose X-Forwarded-* headers count', parseAddresses),
  metricsToken: setting.secret(setting.optional('token', 'serve /metrics to whoever sends this', setting.bareToken)),
  callsPerMinute: setting.withDefault(
    'n',
    'calls for each device or token; 0 lifts the limit',
    setting.integerIn(0, 1e9),
    '600',
  ),
  streamsPerToken: setting.withDefault('n', 'sessions and sockets on one token', setting.integerIn(1, 1e6), '1000'),
  boardStreams: setting.withDefault('n', "an account's boards that may play at once", setting.integerIn(1, 1e6), '64'),
  boardTraffic: setting.withDefault(
    'MiB',
    "what an account's boards may play from other servers in an hour",
    setting.integerIn(1, 1e9),
    '8192',
  ),
  upstreamsPerAccount: setting.withDefault(
    'n',
    "connections to an account's remote servers",
    setting.integerIn(1, 1e6),
    '500',
  ),
  cap: setting.repeated('thing=n', 'what an account may store, such as devices=20000; repeatable', parseCaps),
  accountMemory: setting.withDefault(
    'MiB',
    "each of an account's budgets of memory, as for its servers' lists",
    setting.integerIn(1, 1e5),
    '32',
  ),
  dailyBackups: setting.withDefault(
    'n',
    'how many daily backups to keep; 0 makes none',
    setting.integerIn(0, 3650),
    '7',
  ),
  allowPrivateUpstreams: setting.toggle("let normal users' servers be on loopback or a private network"),
  activityDays: setting.withDefault(
    'n',
    'how long calls stay in the log; 0 keeps none',
    setting.integerIn(0, 3650),
    '30',
  ),
  transcriptDays: setting.withDefault('n', 'how long turns are kept; 0 keeps none', setting.integerIn(0, 3650), '30'),
  llmUrl: setting.optional('url', 'an OpenAI-compatible API base, such as http://127.0.0.1:11434/v1', parseApiBase),
  llmModel: setting.optional('name', 'the model to ask there', String),
  llmKey: setting.secret(setting.optional('key', "that API's key, if it needs one", setting.bareToken)),
  llmContext: setting.optional(
    'tokens',
    "the model's context, which decides how many tools it is shown (default: 4096)",
    setting.integerIn(MIN_CONTEXT_TOKENS, MAX_CONTEXT_TOKENS),
  ),
  llmExtraBody: setting.optional(
    'json',
    'further fields for each request to it, such as {"temperature": 0.3}',
    parseExtraBody,
  ),
  llmTimeout: setting.withDefault('seconds', 'how long a model may be silent', setting.numberIn(0.1, 300), '120'),
  llmDailyTokens: setting.optional('n', "each account's cap, unless an admin gave it one", setting.integerIn(0, 1e12)),
  ...speechSettings,
  weatherUrl: setting.optional('url', "an Open-Meteo server (default: Open-Meteo's own)", parseBaseUrl),
  geocodingUrl: setting.optional('url', 'its geocoding server, if that is elsewhere', parseBaseUrl),
  radioDirectoryUrl: setting.withDefault(
    'url',
    'a Radio Browser server, in which stations are looked up, or off',
    (text) => (text.trim().toLowerCase() === 'off' ? 'off' : parseBaseUrl(text)),
    'https://all.api.radio-browser.info',
  ),
  musicDir: setting.optional('dir', 'your music (default: a few demo tunes)', parseMusicDir),
  tagEncoding: setting.optional(
    'name',
    'the encoding of old tags, cue sheets and playlists, such as gbk or big5',
    parseEncoding,
  ),
  rescanMinutes: setting.withDefault(
    'n',
    'between scans of the music; 0 turns them off',
    setting.numberIn(0, 10_080),
    '15',
  ),
  logLevel: logLevelSetting('info'),
};

export type PlatformSettings = setting.Settings<typeof platformSettings>;

export function isLoopback({ host }: PlatformSettings): boolean {
  return /^(127\.|::1$|localhost$)/i.test(host);
}

/** The TLS port, or undefined when TLS is off. 0 picks a free port. */
export function tlsPortOf(settings: PlatformSettings): number | undefined {
  const { tlsPort, tlsCert, port } = settings;
  if (tlsPort !== undefined) return tlsPort === 'off' ? undefined : tlsPort;
  if (isLoopback(settings) && !tlsCert) return undefined;
  return port === 0 || port === 65_535 ? 0 : port + 1;
}

export function checkTogether(settings: PlatformSettings): void {
  if (settings.secretKeyFile && !settings.databaseUrl)
    throw new UserError("--secret-key-file needs --database-url. A data folder's database has its own secret.key.");
  if (settings.natsUrl && !settings.databaseUrl)
    throw new UserError('--nats-url needs --database-url: nodes store in one PostgreSQL database.');
  if (!settings.tlsCert !== !settings.tlsKey) throw new UserError('Give both --tls-cert and --tls-key, or neither.');
  if (settings.tlsCert && settings.tlsPort === 'off') throw new UserError('--tls-cert needs a --tls-port, not "off".');
  if (settings.tlsPort && settings.tlsPort === settings.port)
    throw new UserError('--tls-port must differ from --port.');
  for (const api of ['llm', 'asr', 'tts'] as const) {
    const [url, model] = [`${api}Url`, `${api}Model`] as const;
    const named = (key: string): string => `${flagName(key)} (or ${envName(key)})`;
    if (settings[url] && !settings[model] && !isWyoming(settings[url]))
      throw new UserError(`${flagName(url)} needs ${named(model)}, the name of the model there.`);
    if (!settings[url] && (settings[model] || settings[`${api}Key`]))
      throw new UserError(`A model needs ${named(url)}, such as https://api.openai.com/v1.`);
  }
}

/** The folder need not exist yet, as a disk may be mounted later. */
function parseMusicDir(text: string): string {
  const dir = setting.path(text);
  if (existsSync(dir) && statSync(dir).isFile()) throw new UserError('name a folder, not a file');
  return dir;
}

function parseNatsUrls(text: string): string[] {
  const urls = text.split(/[\s,]+/).filter(Boolean);
  const isUsable = (url: string): boolean =>
    /^(nats|tls):\/\/[^/?#]+\/?$/i.test(url) && URL.canParse(url) && !/%(?![\da-f]{2})/i.test(url);
  if (urls.length === 0 || !urls.every(isUsable))
    throw new UserError(
      'use a URL such as nats://linx:PASSWORD@127.0.0.1:4222, or several with commas between. Percent-encode the password',
    );
  return urls;
}

function parseAddresses(text: string): string[] {
  const entries = text.split(/[\s,]+/).filter(Boolean);
  for (const entry of entries) {
    const [, address = '', bits = '1'] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    const maxBits = { 4: 32, 6: 128 }[isIP(address)] ?? 0;
    if (Number(bits) < 1 || Number(bits) > maxBits)
      throw new UserError('list IP addresses or ranges, such as 127.0.0.1,10.0.0.0/8');
  }
  return entries;
}

function parseEncoding(text: string): string {
  try {
    return new TextDecoder(text).encoding;
  } catch {
    throw new UserError('use the name of an encoding, such as gbk, big5 or shift_jis');
  }
}
