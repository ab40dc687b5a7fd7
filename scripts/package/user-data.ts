import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { UserError } from '../../src/base/errors.ts';

const SCRIPT = '/boot/firmware/linxbox/install.sh';
const COMMAND = `[sh, ${SCRIPT}, enable]`;

/** cloud-init's `user-data` with our command first in its `runcmd`. All else in it stays as it was written. */
export function withInstallCommand(given: string): string {
  const text = given.trim() === '' ? '#cloud-config\n' : given;
  if (!/^\s*#cloud-config/i.test(text))
    throw new UserError('user-data does not begin with #cloud-config, so it cannot be added to');
  const { contents, errors } = parseDocument(text, { version: '1.1', uniqueKeys: false });
  if (errors[0]) throw new UserError(`user-data is not valid YAML: ${errors[0].message}`);
  // cloud-init takes the last, if a key comes twice.
  const pair = isMap(contents)
    ? contents.items.findLast(({ key }) => isScalar(key) && key.value === 'runcmd')
    : undefined;
  const list = pair?.value;
  if (isSeq(list) && String(list).includes(SCRIPT)) return text;
  if (!isSeq(list)) {
    if (isMap(contents) && contents.flow)
      throw new UserError('user-data is written in braces. Write it as a list of lines');
    if (list && !(isScalar(list) && list.value === null)) throw new UserError("user-data's runcmd must be a list");
    // A `runcmd:` with nothing under it is filled where it stands.
    if (pair)
      return `${text.slice(0, pair.key.range[0])}runcmd: [${COMMAND}] ${text.slice(list?.range[1] ?? pair.key.range[1])}`;
    // Spaces and blank lines at the end may belong to a block of text.
    return `${text}${text.endsWith('\n') ? '' : '\n'}runcmd:\n  - ${COMMAND}\n`;
  }
  const [start] = list.range;
  if (list.flow) return `${text.slice(0, start + 1)}${COMMAND}, ${text.slice(start + 1)}`;
  const indent = text.slice(text.lastIndexOf('\n', start) + 1, start);
  return `${text.slice(0, start)}- ${COMMAND}\n${indent}${text.slice(start)}`;
}
