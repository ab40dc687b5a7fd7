import { faultReason } from '../../../src/linx/reasons.ts';
import { ApiError } from './api.ts';
import { lookUp } from './format.ts';
import { strings } from './preferences.ts';

/** The reasons whose `detail` tells a user no more than our words do. */
const SAYS_NO_MORE =
  /^(wrong_password|dead_|no_such_|account_|device_offline|board_asleep|existing_|cannot_delete|last_admin|admins_only|too_many|unauthorized|stopping|needs_sign_in|set_by_flags|would_redirect)/;

/** What went wrong and what to do, in the user's language, and the platform's own words where they tell more. */
export function hintFor(error: unknown): { hint: string; cause: string } {
  const { reason, particulars } = error instanceof ApiError ? error : new ApiError('');
  const { errors } = strings();
  // "no_such_agent" is worded as "no_such", unless it has words of its own.
  const starts = reason.split('_').map((_, at, words) => words.slice(0, words.length - at).join('_'));
  const words = starts.map((start) => lookUp(errors, start)).find(Boolean) ?? errors.unknown;
  return {
    hint: typeof words === 'string' ? words : words({ limit: 0, names: [], ...particulars }),
    cause: error instanceof Error && !SAYS_NO_MORE.test(reason) ? error.message : '',
  };
}

/** The error for a cause that came as text alone, as a speaker's does. */
export function errorFrom(cause: string, otherwise: string): ApiError {
  return new ApiError(faultReason(cause) ?? otherwise, cause);
}
