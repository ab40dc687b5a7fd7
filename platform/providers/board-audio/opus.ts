import type { IKoffiLib } from 'koffi';
import { messageOf, UserError } from '../../../src/base/errors.ts';
import { systemLibrary } from '../../../src/base/system-library.ts';

/** From opus_defines.h. */
const [APPLICATION_AUDIO, SET_BITRATE, SET_COMPLEXITY] = [2049, 4002, 4010];
/** Ample for mono music from a small loudspeaker. The default complexity, 9, costs far more than it adds. */
const [BITRATE, COMPLEXITY] = [48_000, 5];
const MAX_PACKET_BYTES = 4000;
const MAX_PACKET_SECONDS = 0.12;

export interface Opus {
  /** Each takes the frames of one mono stream, in order. A decoder throws for a packet that is no Opus. */
  encoder(rate: number): (samples: Int16Array) => Uint8Array;
  decoder(rate: number): (packet: Uint8Array) => Int16Array;
}

/** The system's libopus. A codec's state lies in a buffer of ours, so it needs no freeing. */
export function openOpus(): Opus {
  const library = opusLibrary();
  const encoderSize = library.func('int opus_encoder_get_size(int)');
  const initEncoder = library.func('int opus_encoder_init(void *, int, int, int)');
  const control = library.func('int opus_encoder_ctl(void *, int, ...)');
  const encode = library.func('int opus_encode(void *, int16_t *, int, uint8_t *, int)');
  const decoderSize = library.func('int opus_decoder_get_size(int)');
  const initDecoder = library.func('int opus_decoder_init(void *, int, int)');
  const decode = library.func('int opus_decode(void *, uint8_t *, int, int16_t *, int, int)');
  const describe = library.func('const char *opus_strerror(int)');
  const checked = (result: number): number => {
    if (result < 0) throw new UserError(`Opus: ${describe(result)}`);
    return result;
  };
  return {
    encoder: (rate) => {
      const [state, packet] = [new Uint8Array(encoderSize(1)), new Uint8Array(MAX_PACKET_BYTES)];
      checked(initEncoder(state, rate, 1, APPLICATION_AUDIO));
      checked(control(state, SET_BITRATE, 'int', BITRATE));
      checked(control(state, SET_COMPLEXITY, 'int', COMPLEXITY));
      return (samples) => packet.slice(0, checked(encode(state, samples, samples.length, packet, packet.length)));
    },
    decoder: (rate) => {
      const [state, samples] = [new Uint8Array(decoderSize(1)), new Int16Array(MAX_PACKET_SECONDS * rate)];
      checked(initDecoder(state, rate, 1));
      return (packet) => samples.slice(0, checked(decode(state, packet, packet.length, samples, samples.length, 0)));
    },
  };
}

function opusLibrary(): IKoffiLib {
  try {
    return systemLibrary('libopus.so.0');
  } catch (error) {
    const fix = 'It needs `sudo apt install libopus0`, and an install with optional packages';
    throw new UserError(`Opus cannot be loaded (${messageOf(error).split('\n')[0]}). ${fix}`);
  }
}
