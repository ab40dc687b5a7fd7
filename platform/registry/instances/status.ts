import { z } from 'zod';

export const status = z.object({
  state: z.enum(['unknown', 'ok', 'error']).describe('As of the last contact. Unknown until there has been one'),
  checked_at: z.string().nullable(),
  last_error: z
    .object({ message: z.string(), reason: z.string().optional(), at: z.string() })
    .nullable()
    .describe('It stays after a recovery'),
});

export type Status = z.output<typeof status>;
