import { z } from 'zod';

/** The method by which the platform asks a device to examine itself. */
export const DOCTOR_METHOD = 'linx/doctor';
export const DOCTOR_MS = 45_000;

export const finding = z.object({
  check: z.string().max(40),
  status: z.enum(['ok', 'failed', 'skipped']),
  detail: z.string().max(2000),
  mend: z.string().max(2000).optional().describe('Every failure has one'),
});
export type Finding = z.output<typeof finding>;
export const diagnosis = z.object({ findings: z.array(finding).max(100) });
export type Diagnosis = z.output<typeof diagnosis>;
