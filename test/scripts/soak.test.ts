import { expect, test } from 'vitest';
import { Ledger } from '../../scripts/soak/ledger.ts';
import { leaksOf } from '../../scripts/soak/resources.ts';

/** One call of device A, with nothing wrong in it. */
function soundLedger() {
  const ledger = new Ledger();
  ledger.answered(ledger.newMark('A'), { mark: 'A 1', device: 'A' });
  for (const role of ['A 1 1', 'A 1 2']) {
    ledger.ran('A', role);
    ledger.acknowledged(role);
  }
  ledger.stored('A', 'A 1 2');
  ledger.revoked('token', false);
  ledger.wrote('kept', true);
  ledger.wrote('deleted', false);
  ledger.audit(new Set(['kept']), ['A 1']);
  return ledger;
}

test.for([
  ['got the reply to "A 1"', (ledger) => ledger.answered('A 2', { mark: 'A 1', device: 'A' })],
  ['of B', (ledger) => ledger.answered('A 2', { mark: 'A 2', device: 'B' })],
  ['ran twice', (ledger) => ledger.ran('A', 'A 1 1')],
  ["another device's func", (ledger) => ledger.ran('B', 'A 2 1')],
  ['lost the role', (ledger) => ledger.stored('A', 'A 1 1')],
  ['lost the role', (ledger) => ledger.stored('A', '')],
  ['kept was lost', (ledger) => ledger.audit(new Set(), [])],
  ['after it had been revoked', (ledger) => ledger.revoked('token', true)],
  ['is back', (ledger) => ledger.audit(new Set(['kept', 'deleted']), [])],
  ['ran a call twice', (ledger) => ledger.audit(new Set(['kept']), ['A 1', 'A 1'])],
  [
    'never ran',
    (ledger) => {
      ledger.acknowledged('A 2 1');
      ledger.audit(new Set(['kept']), []);
    },
  ],
])('the ledger finds the one breach: %s', ([words, breach]) => {
  const ledger = soundLedger();
  breach(ledger);
  expect(ledger.breaches).toEqual([expect.stringContaining(words)]);
});

test.for([
  [{}, ['node', 'mpv'], []],
  [{ heapMb: 13 }, ['node', 'mpv'], ['The heap of a device grew from 10.0 to 13.0 MB']],
  [{ rssMb: 80 }, ['node', 'mpv'], ['The RSS of a device grew from 50 to 80 MB']],
  [{ sockets: 4 }, ['node', 'mpv'], ['The sockets of a device grew from 3 to 4']],
  [{}, ['node', 'mpv', 'mpv'], ['The processes of mpv went from 1 to 2']],
  [{}, ['node'], ['The processes of mpv went from 1 to 0']],
])('what did not return is a leak: %j %j', ([change, commands, leaks]) => {
  const platform = { name: 'the platform', heapMb: 60, rssMb: 200, sockets: 9 };
  const device = { name: 'a device', heapMb: 10, rssMb: 50, sockets: 3 };
  const before = { usages: [platform, device], commands: ['node', 'mpv'] };
  const usages = [
    { ...platform, sockets: 10 },
    { ...device, ...change },
  ];
  expect(leaksOf(before, { usages, commands }, 1)).toEqual(leaks);
});
