import { ApiError } from './api.ts';
import { strings } from './preferences.ts';

/** What to do about an error, and its cause as the platform gave it. */
export function hintFor(error: unknown): { hint: string; cause: string } {
  const msg = error instanceof ApiError ? error.msg : '';
  const [, hint = ''] =
    Object.entries(strings().errors)
      .sort(([a], [b]) => b.length - a.length)
      .find(([start]) => msg.startsWith(start)) ?? [];
  const hintIsEnough = /^(wrong password|dead link|no such code|account disabled|device offline)$/.test(msg);
  return { hint: hint, cause: error instanceof Error && !hintIsEnough ? error.message : '' };
}
