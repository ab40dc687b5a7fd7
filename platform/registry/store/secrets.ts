import { unescape as percentDecoded } from 'node:querystring';
import { isKeyLike, isSecret, wordsOfName } from '../../../src/base/secret-names.ts';

/** Shorter values, such as `v=1`, are keys only if their names say so, and hiding them would garble the text. */
const MIN_LENGTH = 6;
const MIN_NAMED_LENGTH = 3;
/** The shortest value of both letters and digits that counts as a secret. */
const MIN_MIXED_LENGTH = 4;
const MAX_PIECES = 8;

/** A value that is one of these, or a part of one, is no key, and to blank it would break the message's form. */
const PROTOCOL_WORDS = `structuredContent contents messages message resource_link resources description annotations
  inputSchema outputSchema additionalProperties required arguments completion values progressToken mimeType uriTemplate
  default object string number integer boolean assistant funcs audio_url role_prompt`.toLowerCase();

/** Params and headers that choose a format or a feature. Their values are ordinary words in a server's answers. */
const HARMLESS =
  /^(x )?(accept( \w+)?|content type|cache control|(api |mcp protocol )?version|lang(uage)?|locale|format|units?|transport( type)?|mode|(mcp )?(tools|toolsets)|features)$/;

/** What a server is sent that it must not repeat. */
export interface Secrets {
  /** Blanked out of its errors and logs. */
  inErrors: string[];
  /** Blanked out of all that it gives: a publisher's keys, for a subscriber. */
  everywhere: string[];
}

export function secretsOf(
  url: URL,
  headers: Record<string, string>,
  owner: 'self' | 'shared by self' | 'publisher',
): Secrets {
  const login = [url.username, url.password].map((part) => percentDecoded(part));
  const given: [string, string][] = [
    ...url.searchParams,
    ...Object.entries(headers),
    ['user', login[0] ?? ''],
    ['password', login[1] ?? ''],
    ['password', url.username && login.join(':')],
  ];
  const keysIn = (entries: [string, string][]): string[] => {
    // Values with a secret's name go first, as only a limited number are searched for.
    const named = entries.filter(([name, value]) => isSecret(name, value));
    return [
      ...named.flatMap(([, value]) => partsOf(value)).filter(({ length }) => length >= MIN_NAMED_LENGTH),
      ...entries
        .flatMap(([, value]) => partsOf(value))
        .filter((part) => part.length >= (isMixed(part) ? MIN_MIXED_LENGTH : MIN_LENGTH)),
    ].filter((key) => !PROTOCOL_WORDS.includes(key.toLowerCase()));
  };
  // Some services put the key in the path, and some give it as a param with no value.
  const bare = [...url.pathname.split('/'), ...[...url.searchParams].map(([name, value]) => (value ? '' : name))];
  const address = owner === 'self' ? [] : [url.host, url.hostname];
  const doubtful = [...bare.filter((part) => /\d/.test(part) || part.length >= 16), ...address];
  const telling = given.filter(([name]) => !HARMLESS.test(wordsOfName(name).join(' ')));
  return {
    inErrors: [...new Set([...keysIn(given), ...doubtful.filter(({ length }) => length >= MIN_LENGTH)])],
    everywhere: owner === 'publisher' ? [...new Set([...keysIn(telling), ...bare.filter(isKeyLike)])] : [],
  };
}

function isMixed(text: string): boolean {
  return /\d/.test(text) && /[a-z]/i.test(text);
}

/** A value, and the parts of it that a server might repeat alone: a bearer's token, a password, one cookie. */
function partsOf(value: string): string[] {
  const [, scheme = '', credentials = value] = /^(\S+)\s+(.*)$/.exec(value) ?? [];
  const login = /^basic$/i.test(scheme) ? Buffer.from(credentials, 'base64').toString() : '';
  const pieces = value
    .split(/[\s;,=:"]+/, 4 * MAX_PIECES)
    .filter(({ length }) => length >= 12)
    .slice(0, MAX_PIECES);
  return [value, credentials, login, login.replace(/^[^:]*:/, ''), ...pieces];
}
