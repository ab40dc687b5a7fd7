import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { withInstallCommand } from '../../scripts/package/user-data.ts';
import { forAll, textOf } from '../support/property.ts';

const OURS = ['sh', '/boot/firmware/linxbox/install.sh', 'enable'];
const text = textOf(['ls', ' ', '\n', '#', ': ', '- ', '夜', 'runcmd:'], { maxLength: 4 });
const list = fc.array(fc.oneof(text, fc.array(text, { maxLength: 2 })), { maxLength: 3 });
const config = fc
  .record({ hostname: text, runcmd: fc.option(list), users: list, motd: text }, { requiredKeys: ['hostname'] })
  .chain((all) => fc.shuffledSubarray(Object.entries(all), { minLength: 1 }).map(Object.fromEntries));
const layout = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  nullStr: fc.constantFrom('', '~'),
  directives: fc.boolean(),
});

test('user-data in any layout gains our command, once, and means the same otherwise', () =>
  forAll(fc.tuple(config, layout, fc.constantFrom('\n', '\r\n')), ([config, layout, end]) => {
    const given = `#cloud-config\n${stringify(config, layout)}`.replaceAll('\n', end);
    const changed = withInstallCommand(given);
    const before = parse(given);
    expect([parse(changed), withInstallCommand(changed)]).toEqual([
      { ...before, runcmd: [OURS, ...(before.runcmd ?? [])] },
      changed,
    ]);
  }));
