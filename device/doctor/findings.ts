import { printable, shorten } from '../../src/base/text.ts';
import type { Finding } from '../../src/linx/doctor.ts';

export type CheckOutcome = Omit<Finding, 'check'>;

export const ok = (detail: string): CheckOutcome => ({ status: 'ok', detail: shorten(detail, 2000) });
export const skipped = (detail: string): CheckOutcome => ({ ...ok(detail), status: 'skipped' });
export const failed = (detail: string, fix: string): CheckOutcome => ({ ...ok(detail), status: 'failed', mend: fix });

const MARKS = { ok: '✓', failed: '✗', skipped: '-' };

/** The exit code is 1 if any failed. */
export function printFindings(findings: Finding[], asJson: boolean): void {
  const width = Math.max(...findings.map(({ check }) => check.length));
  const lines = findings.map(({ check, status, detail, mend: fix }) =>
    [`${MARKS[status]} ${check.padEnd(width)}  ${detail}`, ...(fix ? [`${' '.repeat(width + 4)}→ ${fix}`] : [])].join(
      '\n',
    ),
  );
  console.log(asJson ? JSON.stringify({ findings }) : printable(lines.join('\n')));
  if (findings.some(({ status }) => status === 'failed')) process.exitCode = 1;
}
