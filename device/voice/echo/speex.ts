import type { IKoffiLib } from 'koffi';
import { RATE } from '../../../src/audio/wav.ts';
import { messageOf, UserError } from '../../../src/base/errors.ts';
import { systemLibrary } from '../../../src/base/system-library.ts';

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
export function openSpeex(): EchoFilter {
  const library = speexLibrary();
  const state: unknown = library.func('void *speex_echo_state_init(int, int)')(BLOCK, TAIL);
  library.func('int speex_echo_ctl(void *, int, int *)')(state, SET_RATE, Int32Array.of(RATE));
  const cancel = library.func('void speex_echo_cancellation(void *, int16_t *, int16_t *, _Out_ int16_t *)');
  return (heard, played) => {
    const clean = new Int16Array(BLOCK);
    cancel(state, heard, played, clean);
    return clean;
  };
}

function speexLibrary(): IKoffiLib {
  try {
    return systemLibrary('libspeexdsp.so.1');
  } catch (error) {
    const fix = 'It needs `sudo apt install libspeexdsp1`, and an install with optional packages';
    throw new UserError(`Speex cannot be loaded (${messageOf(error).split('\n')[0]}). ${fix}`);
  }
}
