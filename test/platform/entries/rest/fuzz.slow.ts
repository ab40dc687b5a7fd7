import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { parseJson } from '../../../../src/base/json.ts';
import { fitting, inUrl, jsonOf, spoiling } from '../../../support/fuzz-requests.ts';
import { fuzzWorld } from '../../../support/fuzz-world.ts';
import { EFFORT, SEED } from '../../../support/property.ts';

/** For each operation. One that takes a body or a query gets three times as many. */
const [VALID, SPOILT] = [2, 4];
/** It works only while there is no admin. */
const SETUP = 'POST /v1/session/setup';

function operationsIn({ paths, components }) {
  const envelopeOf = ({ content }) => z.fromJSONSchema(content['application/json'].schema);
  const refusal = envelopeOf(components.responses.refusal);
  return Object.entries(paths).flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      name: `${method.toUpperCase()} ${template}`,
      success: envelopeOf(operation.responses[200]),
      refusal,
    })),
  );
}

/** Requests that fit the operation. A plain one has only what it needs, and real values. */
function requestsFor(operation, world, plain) {
  const options = { plain, hintFor: (field) => world.hintFor(operation.name, field, plain) };
  const inPlace = (place) => operation.parameters.filter((parameter) => parameter.in === place);
  const path = inPlace('path').map(({ name }) => [
    name,
    fc.constantFrom(...options.hintFor(name).slice(0, plain ? 1 : 9)),
  ]);
  const properties = Object.fromEntries(inPlace('query').map(({ name, schema }) => [name, schema]));
  const body = operation.requestBody?.content['application/json'].schema;
  const pair = (name, value) => `${name}=${/^<\w+>$/.test(value) ? value : inUrl(String(value).slice(0, 300))}`;
  return fc.record({
    operation: fc.constant(operation),
    path: fc.record(Object.fromEntries(path)),
    query: fitting({ type: 'object', properties }, '', options).map((fields) =>
      Object.entries(fields).flatMap(([name, values]) => [values].flat().map((value) => pair(name, value))),
    ),
    body: body ? fitting(body, '', options) : fc.constant(undefined),
  });
}

/** Not by `fetch`, which would tidy an odd path. */
async function send({ operation, path, query, body, headers, garble = (bytes) => bytes }, world) {
  const [method, template] = operation.name.split(' ');
  const doomed = method === 'DELETE' && /{(\w+)}$/.exec(template)?.[1];
  const target = await world.filled(
    `${template.replace(/{(\w+)}/g, (_, name) => path[name])}?${query.join('&')}`,
    doomed,
  );
  // Every later claim would wait for the answer of a device that has its own code.
  const json = (jsonOf(body) ?? '').replace('"own_code":true', '"own_code":false');
  const bytes = garble(Buffer.from(await world.filled(json)));
  const request = httpRequest(world.url, {
    method,
    path: target.replace(/[<>]/g, encodeURIComponent),
    headers: {
      Authorization: `Bearer ${world.user.token}`,
      'X-Linx-Console': '1',
      'Content-Length': bytes.length,
      ...JSON.parse(await world.filled(JSON.stringify(headers ?? {}))),
    },
  });
  const [response] = await once(request.end(bytes), 'response');
  const sent = `${method} ${target.slice(0, 300)} ${JSON.stringify(headers ?? '')} ${bytes.toString().slice(0, 600)}`;
  return { status: response.statusCode, answer: await text(response), sent };
}

/** Only a device that knows its code gets through these. The tests of pairing have one. */
const NEEDS_A_CODE = /pairings\/(challenge|finish)$/;

const rounds = Array.from({ length: EFFORT }, (_, run) =>
  ['a user', 'an admin'].map((who) => [who, SEED + run]),
).flat();

test.for(rounds)('no request of %s gets a 500, or an answer outside its schema: seed %i', async ([who, seed]) => {
  const admin = who === 'an admin';
  vi.stubEnv('PATH', '');
  const world = await fuzzWorld(admin);
  const operations = operationsIn(await (await fetch(`${world.url}/openapi.json`)).json());
  let draws = 0;
  const sample = (arbitrary, numRuns) =>
    fc.sample(arbitrary, { seed: seed * 10_000 + 2 * draws++ + Number(admin), numRuns, unbiased: true });
  const plain = operations.flatMap((operation) => sample(requestsFor(operation, world, true), 1));
  const others = operations.flatMap((operation) => {
    const times = operation.requestBody || operation.parameters.some((each) => each.in === 'query') ? 3 : 1;
    const valid = requestsFor(operation, world, false);
    const spoilt = fc
      .tuple(fc.oneof(requestsFor(operation, world, true), valid), spoiling(operation))
      .map(([request, spoil]) => spoil(request));
    return [...sample(valid, VALID * times), ...sample(spoilt, SPOILT * times)];
  });
  // Mixed, so that what one request stored is read and used by others.
  const [mixed] = sample(fc.shuffledSubarray(others, { minLength: others.length }), 1);

  const faults = [];
  const reached = new Set();
  let successes = 0;
  // The models' APIs are tried before they are changed.
  for (const request of [...plain.toReversed(), ...mixed]) {
    const { name, success, refusal } = request.operation;
    const { status, answer, sent } = await send(request, world);
    // An odd path may lead to another operation.
    const isOwn = Object.values(request.path).every((value) => /^[\w<>-]+$/.test(value));
    const { error } = (status !== 200 ? refusal : isOwn ? success : z.object({ code: z.literal(0) })).safeParse(
      parseJson(answer),
    );
    if (status === 500 || error) faults.push(`${sent} → ${status} ${error?.message ?? ''} ${answer.slice(0, 300)}`);
    if (status === 200 && isOwn) reached.add(name);
    successes += Number(status === 200);
  }
  console.log(`${operations.length} operations, ${plain.length + mixed.length} requests, ${successes} successes`);
  const logged = world.log.lines.filter((line) => line.startsWith('error'));
  expect({ faults, logged, strays: world.strays }).toEqual({ faults: [], logged: [], strays: [] });
  const closed = ({ name, summary }) =>
    // Its engine is hidden, since that listens on a port which this platform may not dial.
    name === 'POST /v1/groups/{group_id}/play' ||
    name === SETUP ||
    NEEDS_A_CODE.test(name) ||
    (!admin && /^For admins|publish$/.test(`${summary} ${name}`));
  expect(operations.filter((each) => !closed(each) && !reached.has(each.name)).map(({ name }) => name)).toEqual([]);
});
