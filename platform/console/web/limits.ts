import type * as Wav from '../../../src/audio/wav.ts';
import type * as protocol from '../../../src/linx/protocol.ts';
import type * as route from '../../base/fields.ts';
import type * as conversations from '../../conversation/conversations.ts';

// The platform's limits. Importing them would bring its schemas into the page, so the compiler checks these copies.
export const ANSWER_MS: typeof conversations.ANSWER_MS = 120_000;
export const MAX_NAME: typeof route.MAX_NAME = 100;
export const MAX_TURN_TEXT: typeof protocol.MAX_TURN_TEXT = 2000;
export const MAX_UTTERANCE_SECONDS: typeof Wav.MAX_UTTERANCE_SECONDS = 30;
