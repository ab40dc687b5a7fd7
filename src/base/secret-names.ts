import { isObject } from './json.ts';

/** The words of a name in any style: `apiKey`, `X-API-Key` and `api_key` all have "api" and "key". */
export function wordsOfName(name: string): string[] {
  return name
    .normalize('NFKC')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\d)/gu, ' ')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

const SECRET_WORD = /^(pass|pw|pwd|psk|keys?|otp|totp|jwt|bearer|cvv|cvc|cookies?|authorization|signature)$/;
const SECRET_PART =
  /passw(or)?d|passphrase|passcode|passkey|pincode|secret(?!ar)|tokens?$|密码|密碼|口令|密钥|秘钥|密鑰|令牌/;
/** As in `oldpwd`, `wifipass`, `accesskeyid` and `tokenvalue`. */
const JOINED = /(pwd|pass|keys?)(id|value)?$|^token(value|str)/;
const ORDINARY =
  /^(bypass|compass|(sur|over|under|en|tres|low|high|band)pass|(mon|don|tur|hoc|whis|joc|hot|turn|sort)keys?)$/;
/** These may also name an object that holds a user's name beside the secret. */
const LOGIN_WORD = /^(auth|credentials?|creds)$/;

/** Whether an argument, param or header of this name and value is a password, a token, a secret or a key. */
export function isSecret(name: string, value: unknown): boolean {
  if (value === null || value === undefined || typeof value === 'boolean') return false;
  return wordsOfName(name).some((word) => {
    // On a Pi, a short pin is a GPIO's. And tokens that are counted are a model's.
    if (word === 'pin') return String(value).length >= 4;
    if (word === 'tokens' && typeof value === 'number') return false;
    if (LOGIN_WORD.test(word)) return typeof value !== 'object';
    return SECRET_WORD.test(word) || SECRET_PART.test(word) || (JOINED.test(word) && !ORDINARY.test(word));
  });
}

/** Whether a part of a URL, which has no name to tell by, looks like a key. */
export function isKeyLike(part: string): boolean {
  return (part.length >= 8 && /\d/.test(part) && /[a-z]/i.test(part)) || (part.length >= 16 && /[\dA-Z]/.test(part));
}

/** A copy in which each secret, at any depth, is what `replace` gives for it. */
export function mapSecrets(value: unknown, replace: (secret: unknown, name: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapSecrets(item, replace));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name,
      isSecret(name, field) ? replace(field, name) : mapSecrets(field, replace),
    ]),
  );
}

export function holdsSecret(value: unknown): boolean {
  let found = false;
  mapSecrets(value, () => (found = true));
  return found;
}
