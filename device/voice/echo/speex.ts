import { RATE } from '../../../src/audio/wav.ts';
import { messageOf, UserError } from '../../../src/base/errors.ts';

/** Speex takes this many samples at a time. */
export const BLOCK = 256;
/** How long a room rings, in samples. A longer filter learns more slowly. */
export const TAIL = 4096;
/** `SPEEX_ECHO_SET_SAMPLING_RATE` in speex_echo.h. */
const SET_RATE = 24;

/** Gives a block of the microphone less the echo of a block that was played. It learns the room as it goes. */
export type EchoFilter = (heard: Int16Array, played: Int16Array) => Int16Array;

/**
 * Speex's canceller, from the system's library. It only subtracts. WebRTC's also mutes the microphone while the echo is
 * the louder, which is just when somebody says "stop".
 */
export async function openSpeex(): Promise<EchoFilter> {
  const library = await import('koffi')
    .then(({ default: koffi }) => koffi.load('libspeexdsp.so.1'))
    .catch((error) => {
      throw new UserError(
        `Speex cannot be loaded (${messageOf(error).split('\n')[0]}): run \`sudo apt install libspeexdsp1\`, and install Linxbox with optional packages`,
      );
    });
  const state: unknown = library.func('void *speex_echo_state_init(int, int)')(BLOCK, TAIL);
  library.func('int speex_echo_ctl(void *, int, int *)')(state, SET_RATE, Int32Array.of(RATE));
  const cancel = library.func('void speex_echo_cancellation(void *, int16_t *, int16_t *, _Out_ int16_t *)');
  return (heard, played) => {
    const clean = new Int16Array(BLOCK);
    cancel(state, heard, played, clean);
    return clean;
  };
}
