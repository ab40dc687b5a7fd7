import { once } from 'node:events';
import { request } from 'node:http';
import { json as jsonIn } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sendCommand } from '../../../device/control/client.ts';
import { controlSocketPath } from '../../../device/control/protocol.ts';
import { deviceWithEcho } from '../../support/device.ts';
import { awkwardText, damaged, forAll, json } from '../../support/property.ts';

test("a call's arguments reach the server, and its result comes back, unchanged", async () => {
  const { stateDir } = await deviceWithEcho();
  await forAll(
    fc.tuple(json, awkwardText),
    async (values) => {
      const result = { content: [], values };
      expect(await sendCommand(stateDir, { command: 'call', tool: 'echo', args: { result } })).toEqual(result);
    },
    30,
  );
});

test('any body gets a value or a one-line error, and is no fault of the device', async () => {
  const { stateDir, log } = await deviceWithEcho();
  const commands = [
    { command: 'status' },
    { command: 'ask', text: 'hello' },
    { command: 'wait', event: 'link.up', where: {}, after: 0 },
  ];
  // A wait for another event would be no junk, and would wait.
  const isWaiting = (body) =>
    body?.command === 'wait' && typeof body.event === 'string' && body.where && typeof body.after === 'number';
  const spoilt = fc
    .constantFrom(...commands)
    .chain(damaged)
    .filter((body) => !isWaiting(body));
  await forAll(
    fc.oneof(
      spoilt.map((body) => JSON.stringify(body)),
      awkwardText,
    ),
    async (body) => {
      const [response] = await once(
        request({ socketPath: controlSocketPath(stateDir), method: 'POST' }).end(body),
        'response',
      );
      const reply = await jsonIn(response);
      if (!('value' in reply)) expect(reply.error).toMatch(/^.+$/);
      expect(log.lines.filter((line) => line.startsWith('error'))).toEqual([]);
    },
    60,
  );
});
