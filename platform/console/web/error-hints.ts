import { Refusal } from './api.ts';
import { strings } from './preferences.ts';

/** What to do about an error, and its cause as the platform gave it. */
export function mendOf(error: unknown): { mend: string; cause: string } {
  const msg = error instanceof Refusal ? error.msg : '';
  const [, hint = ''] =
    Object.entries(strings().errors)
      .sort(([a], [b]) => b.length - a.length)
      .find(([start]) => msg.startsWith(start)) ?? [];
  const saysAll = /^(wrong password|dead link|no such code|account disabled|device offline)$/.test(msg);
  return { mend: hint, cause: error instanceof Error && !saysAll ? error.message : '' };
}
