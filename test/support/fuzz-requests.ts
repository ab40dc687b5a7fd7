import fc from 'fast-check';
import { awkwardText, textOf } from './property.ts';

/** Texts that code tends to forget. None is a URL or a host. */
const ODD_TEXTS = [
  ...['', ' ', '\0', 'a\0b', '\ud800', 'a\udfffb', '\n', 'a\r\nb', '\t', '\u202e', '\ufeff', '\u0301', 'ﷺ', 'İ', 'ß'],
  ...['__proto__', 'constructor', 'toString', 'null', '-1', '1e999', '%', '%zz', '_', '\\', "'", '"', '..', '$&', '(['],
  ...['夜上海', '𠮷', '🎵', '１２', '<b>', '{x}'],
];

/** No generated text may be a URL: those come only from the hints, whole. */
const text = fc
  .oneof(fc.string(), awkwardText, textOf([...ODD_TEXTS, ...'abc 12-._'], { maxLength: 6 }))
  .filter((value) => !/https?:/i.test(value));
const key = fc.oneof(fc.constantFrom('name', 'query', 'text', 'level', 'day', 'time', 'X-Key', ...ODD_TEXTS), text);
const scalar = fc.oneof(text, fc.integer(), fc.double({ noNaN: true }), fc.boolean(), fc.constant(null));
const objectOf = (keys, values) => fc.array(fc.tuple(keys, values), { maxLength: 3 }).map(Object.fromEntries);
const anyJson = fc.oneof(scalar, fc.array(scalar, { maxLength: 3 }), objectOf(key, scalar));

/**
 * Values that fit a JSON schema. `hintFor(field)` may give real values, which `plain` always takes, and others mostly.
 * A URL is always a hint.
 */
export function fitting(schema, field, { hintFor, plain }) {
  const under = (inner, name = field) => fitting(inner, name, { hintFor, plain });
  const options = schema.anyOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ type })));
  if (options) return plain ? under(options[0]) : fc.oneof(under(options[0]), ...options.map((each) => under(each)));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  const hints = hintFor(field);
  if (schema.type === 'string') {
    if (hints && plain) return fc.constant(hints[0]);
    const free = plain ? fc.stringMatching(/^[a-z]{12}$/) : stringFitting(schema);
    return hints ? fc.oneof({ arbitrary: fc.constantFrom(...hints), weight: 6 }, { arbitrary: free, weight: 1 }) : free;
  }
  if (schema.type === 'object') {
    const { properties = {}, required = [], additionalProperties: more, propertyNames } = schema;
    const fields = Object.entries(properties).filter(
      ([name, inner]) => !inner.not && (!plain || required.includes(name) || hintFor(name)),
    );
    const named = fc.record(Object.fromEntries(fields.map(([name, inner]) => [name, under(inner, name)])), {
      requiredKeys: plain ? fields.map(([name]) => name) : required,
    });
    if (!more || plain) return named;
    const keys = key.filter((name) => !(name in properties) && name.length >= (propertyNames?.minLength ?? 0));
    const extra = fc.oneof(fc.constant({}), objectOf(keys, under(more, '')));
    return fc.tuple(extra, named).map((parts) => Object.fromEntries(parts.flatMap(Object.entries)));
  }
  if (schema.type === 'array') return fc.array(under(schema.items), { minLength: +plain, maxLength: plain ? 1 : 3 });
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'null') return fc.constant(null);
  const { minimum: min = -1e15, maximum: max = 1e15 } = schema;
  if (schema.type === 'integer') return fc.oneof(fc.integer({ min, max }), fc.constantFrom(min, max));
  return schema.type === 'number' ? fc.double({ min, max, noNaN: true }) : anyJson;
}

function stringFitting({ format, pattern, minLength = 0, maxLength = 3000 }) {
  if (format === 'date-time')
    return fc.date({ min: new Date(0), max: new Date('9999'), noInvalidDate: true }).map((date) => date.toISOString());
  const longest = fc.constantFrom('x', '夜').map((letter) => letter.repeat(Math.min(maxLength, 3000)));
  const fits = (value) => value.length >= minLength && new RegExp(pattern ?? '', 'u').test(value);
  // Each pattern of the API must take one of these, or the filter never ends.
  const shaped = fc.stringMatching(/^([a-z\d]{8,12}|[a-f\d]{16}|[01]\d:[0-5]\d)$/);
  return fc.oneof(text, text, shaped, longest).filter(fits);
}

/** Stands for JSON that `JSON.stringify` cannot write. */
const raw = (json) => `<raw ${json}>`;
const nested = (depth) => raw(`${'['.repeat(depth)}${']'.repeat(depth)}`);
const oddValue = fc.oneof(
  fc.constantFrom(...ODD_TEXTS),
  fc.constantFrom(null, true, 0, -1, 0.5, 2 ** 31, 2 ** 53, 1e308, raw('1e999'), raw('-0'), raw('9'.repeat(400))),
  fc.constantFrom([], {}, [null], [[]], { length: 1e9 }, { toString: 1 }, nested(60), nested(5000), 'x'.repeat(70_000)),
  anyJson,
);
const oddKey = fc.constantFrom('__proto__', 'constructor', 'prototype', 'toJSON', 'then', 'id', 'account_id', '', '\0');
const oddInUrl = fc.oneof(
  fc.constantFrom(...ODD_TEXTS).map(inUrl),
  fc.constantFrom(
    '%',
    '%zz',
    '%ED%A0%80',
    '%C0%AF',
    '%2e%2e',
    '..',
    'a/b',
    '*',
    'a;b',
    '9'.repeat(30),
    'x'.repeat(3000),
  ),
  fc.constantFrom('0', '1.5', '1e3', '0x10', 'NaN', 'Infinity', '9007199254740993', '[]', 'a&a=b', '=', '?'),
);
const oddHeaders = fc.constantFrom(
  ...['text/plain', 'multipart/form-data', ';', 'application/json; charset=utf-16'].map((type) => ({
    'Content-Type': type,
  })),
  ...['Bearer', 'Bearer a b', 'Basic ÿ', ''].map((Authorization) => ({ Authorization })),
  ...['=', ';;', 'linx_session<port>=%', 'linx_session<port>="'].map((Cookie) => ({ Cookie, Authorization: '' })),
  { 'Content-Encoding': 'gzip' },
  { 'X-Linx-Console': '' },
);

export function inUrl(value) {
  return encodeURIComponent(String(value).toWellFormed());
}

export function jsonOf(body) {
  return JSON.stringify(body)?.replace(/"<raw ([^>]*)>"/g, '$1');
}

/** Every place in a value, as the keys that lead to it. */
function placesIn(value) {
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [[], ...entries.flatMap(([name, inner]) => placesIn(inner).map((rest) => [name, ...rest]))];
}

function changedAt(value, [name, ...rest], change) {
  if (name === undefined) return change(value);
  const entries = Object.entries(value).map(([at, inner]) => [
    at,
    at === name ? changedAt(inner, rest, change) : inner,
  ]);
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

const bodyChange = fc.oneof(
  oddValue.map((odd) => () => odd),
  fc.constantFrom(...ODD_TEXTS).map((odd) => () => odd),
  fc.constant(() => undefined),
  // A key joins an object, and anything else is doubled into a list.
  fc.tuple(oddKey, oddValue).map((entry) => (value) => {
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    return isObject ? Object.fromEntries([...Object.entries(value), entry]) : [value, value].flat();
  }),
);

/** Ways to spoil a request in one place. A text is only ever replaced whole, so a URL cannot become another. */
export function spoiling({ parameters, requestBody }) {
  const namesIn = (place) => parameters.filter((each) => each.in === place).map(({ name }) => name);
  const inBody = fc.tuple(fc.nat(), bodyChange).map(([pick, change]) => (request) => {
    const places = placesIn(request.body);
    return { ...request, body: changedAt(request.body, places[pick % places.length], change) };
  });
  const asBytes = fc.tuple(fc.nat(), fc.constantFrom('', '\xff', '}')).map(([pick, tail]) => (request) => ({
    ...request,
    garble: (bytes) => Buffer.concat([bytes.subarray(0, pick % (bytes.length || 1)), Buffer.from(tail, 'latin1')]),
  }));
  const inQuery = fc
    .tuple(fc.constantFrom(...namesIn('query'), ...namesIn('query'), '__proto__', 'a[b]'), oddInUrl, fc.boolean())
    .map(([name, odd, twice]) => (request) => ({
      ...request,
      query: [...request.query.filter((pair) => twice || !pair.startsWith(`${name}=`)), `${name}=${odd}`],
    }));
  const inPath = namesIn('path').map((name) =>
    oddInUrl.map((odd) => (request) => ({ ...request, path: { ...request.path, [name]: odd } })),
  );
  return fc.oneof(
    { arbitrary: inBody, weight: requestBody ? 16 : 1 },
    { arbitrary: inQuery, weight: namesIn('query').length > 0 ? 10 : 1 },
    ...inPath.map((arbitrary) => ({ arbitrary, weight: 2 })),
    { arbitrary: asBytes, weight: 1 },
    { arbitrary: oddHeaders.map((headers) => (request) => ({ ...request, headers })), weight: 1 },
  );
}
