// OPAQUE (RFC 9807), ready to use. Import it on demand: it compiles WebAssembly, which only a pairing needs.
import { ready } from '@serenity-kit/opaque';

export { client, server } from '@serenity-kit/opaque';

/** Key stretching protects a stored record. A pairing's record lives for seconds, so this is the least allowed. */
export const keyStretching = { 'argon2id-custom': { iterations: 1, memory: 8, parallelism: 1 } };

await ready;
