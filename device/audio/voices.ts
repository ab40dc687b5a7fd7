import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import type { Language } from '../../src/language/languages.ts';
import { declaresLinx, SPEAK_METHOD, spoken } from '../../src/linx/protocol.ts';
import type { Link } from '../../src/mcp/client/link.ts';
import type { Render } from '../../src/speaker/speech.ts';
import { espeakWav } from '../../src/speech/espeak.ts';

/** How long to wait for the platform's voice. An alarm waits less. */
const [TIMEOUT_MS, URGENT_MS] = [15_000, 3000];
/** After a slow failure, the platform's voice is not tried again for this long. */
const GIVE_UP_MS = 30_000;

/** Gives a text's sound: in the platform's voice, or when that cannot be had, in the device's own espeak-ng. */
export function renderer(link: Link, profile: { language: Language }, log: Logger): Render {
  let gaveUpAt = Number.NEGATIVE_INFINITY;
  let logged: string | undefined;
  return async (text, isUrgent, signal) => {
    const start = performance.now();
    if (declaresLinx(link.capabilities) && start - gaveUpAt > GIVE_UP_MS) {
      try {
        const options = { timeoutMs: isUrgent ? URGENT_MS : TIMEOUT_MS, signal };
        const said = spoken.parse(await link.request(SPEAK_METHOD, { text }, options));
        const { voice, synthesis_ms: synthesisMs } = said;
        return { audio: Buffer.from(said.audio, 'base64'), voice, synthesisMs };
      } catch (error) {
        signal.throwIfAborted();
        log.debug(`The platform did not speak: ${messageOf(error)}`);
        if (performance.now() - start > URGENT_MS / 2) gaveUpAt = performance.now();
      }
    }
    try {
      const audio = await espeakWav(text, profile.language, signal);
      return { audio, voice: 'device', synthesisMs: Math.round(performance.now() - start) };
    } catch (error) {
      if (!signal.aborted && messageOf(error) !== logged) log.warn(`The device cannot speak: ${messageOf(error)}.`);
      if (!signal.aborted) logged = messageOf(error);
      throw error;
    }
  };
}
