// The limits on every speech engine that calls another server.
import { UserError } from '../../../src/base/errors.ts';

/** Synthesis must give up well before the device does, so that another voice can still take over. */
export const [RECOGNITION_MS, SYNTHESIS_MS] = [30_000, 8000];
/** The audio must fit in one message to a device, where base64 makes it a third larger. */
const MAX_AUDIO_BYTES = 2 << 20;

export function checkAudioSize(bytes: number): void {
  if (bytes > MAX_AUDIO_BYTES) throw new Error(`its audio is over ${MAX_AUDIO_BYTES >> 20} MiB`);
}

/** `describe` words any failure but the deadline's. */
export async function withDeadline<T>(
  ms: number,
  signal: AbortSignal | undefined,
  describe: (error: unknown) => string,
  ask: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = AbortSignal.timeout(ms);
  try {
    return await ask(AbortSignal.any([deadline, ...(signal ? [signal] : [])]));
  } catch (error) {
    throw new UserError(deadline.aborted ? `it gave no answer in ${ms / 1000} s` : describe(error));
  }
}
