import { unescape as percentDecoded } from 'node:querystring';
import { isSecret, wordsOfName } from '../../src/secret-names.ts';

/** Shorter values, such as `v=1`, are keys only if their names say so, and hiding them would garble the text. */
const MIN_LENGTH = 6;
const MIN_NAMED_LENGTH = 3;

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
  const keysIn = (entries: [string, string][]): string[] =>
    entries.flatMap(([name, value]) =>
      partsOf(value).filter(({ length }) => length >= (isSecret(name, value) ? MIN_NAMED_LENGTH : MIN_LENGTH)),
    );
  // Some services put the key in the path, and some give it as a param with no value.
  const bare = [...url.pathname.split('/'), ...[...url.searchParams].map(([name, value]) => (value ? '' : name))];
  const isKeyLike = (part: string): boolean =>
    part.length >= 16 || (part.length >= 8 && /\d/.test(part) && /[a-z]/i.test(part));
  const address = owner === 'self' ? [] : [url.host, url.hostname];
  const telling = given.filter(([name]) => !HARMLESS.test(wordsOfName(name).join(' ')));
  return {
    inErrors: [
      ...keysIn(given),
      ...[...bare.filter((part) => /\d/.test(part) || isKeyLike(part)), ...address].filter(
        ({ length }) => length >= MIN_LENGTH,
      ),
    ],
    everywhere: owner === 'publisher' ? [...keysIn(telling), ...bare.filter(isKeyLike)] : [],
  };
}

/** A value, and the parts of it that a server might repeat alone: a bearer's token, a password, one cookie. */
function partsOf(value: string): string[] {
  const [, scheme = '', credentials = value] = /^(\S+)\s+(.*)$/.exec(value) ?? [];
  const login = /^basic$/i.test(scheme) ? Buffer.from(credentials, 'base64').toString() : '';
  const pieces = value.split(/[\s;,=:"]+/).filter(({ length }) => length >= 12);
  return [value, credentials, login, login.replace(/^[^:]*:/, ''), ...pieces];
}
