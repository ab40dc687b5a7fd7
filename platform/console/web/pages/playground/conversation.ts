import type { JsonObject } from '../../../../../src/base/json.ts';
import type { FuncOutcome } from '../../../../../src/linx/protocol.ts';
import type { CallNote } from '../../../../conversation/turn.ts';
import type { ChatAnswer, ChatEvent } from '../../../../entries/rest/chat.ts';
import { hasReason, request } from '../../api.ts';
import { refresh } from '../../data.ts';
import { onSignal } from '../../signals.ts';
import { BrowserSpeaker } from './browser-speaker.ts';

/** One turn, as far as it has come. */
export interface Exchange {
  id: number;
  text: string;
  reply: string;
  calls: CallNote[];
  /** The funcs that the browser did not run. */
  skipped: FuncOutcome[];
  answer?: ChatAnswer;
  /** When it ended, by `Date.now()`. */
  endedAt?: number;
  error?: unknown;
}

const conversations = new Map<string, Conversation>();
onSignal('user', () => {
  for (const conversation of conversations.values()) {
    conversation.leave();
    conversation.speaker.alarms.clear();
  }
  conversations.clear();
});

/** The playground's talk with one agent. It outlasts its page, so that a timer rings wherever the user has gone. */
export class Conversation {
  readonly speaker: BrowserSpeaker;
  readonly exchanges: Exchange[] = [];
  onChange = (): void => {};
  readonly #agentId: string;
  readonly #sessionId = `playground-${Math.random().toString(36).slice(2, 8)}`;
  #running: AbortController | undefined;

  static with(agentId: string): Conversation {
    const conversation = conversations.get(agentId) ?? new Conversation(agentId);
    conversations.set(agentId, conversation);
    return conversation;
  }

  private constructor(agentId: string) {
    this.#agentId = agentId;
    this.speaker = new BrowserSpeaker(agentId, () => this.onChange());
  }

  /** Music and speech end, since no other page has their controls. */
  leave(): void {
    this.#running?.abort();
    this.speaker.queue.stop();
    this.speaker.voice.stop();
  }

  /** A new turn cancels the one before. */
  async take(said: { text: string } | { audio: string }): Promise<void> {
    this.#running?.abort();
    this.#running = new AbortController();
    const { speaker, exchanges } = this;
    const exchange: Exchange = {
      id: exchanges.length,
      text: 'text' in said ? said.text : '…',
      reply: '',
      calls: [],
      skipped: [],
    };
    exchanges.push(exchange);
    speaker.voice.stop();
    this.onChange();

    const streamed = { funcs: 0, clips: 0 };
    const execute = async (funcs: unknown[], content: unknown[]): Promise<void> => {
      const report = await speaker.push({ content, structuredContent: { funcs } });
      exchange.skipped.push(...report.funcs.filter(({ status }) => status === 'skipped'));
      this.onChange();
    };
    const onEvent = (event: ChatEvent): void => {
      if ('heard' in event) exchange.text = event.heard;
      else if ('call' in event) exchange.calls.push(event.call);
      else if ('said' in event) {
        exchange.reply += /(^|[。！？；])$/.test(exchange.reply) ? event.said : ` ${event.said}`;
        speaker.voice.say(event.said);
      } else {
        streamed.funcs += event.funcs.length;
        streamed.clips += event.clips.length;
        void execute(event.funcs, event.clips);
      }
      this.onChange();
    };
    try {
      const body = { ...said, session_id: this.#sessionId, state: speaker.state };
      const answer = await request<ChatAnswer>('POST', `/agents/${this.#agentId}/chat`, body, {
        signal: this.#running.signal,
        onEvent,
      });
      const words = unsaidOf(answer, exchange.reply);
      Object.assign(exchange, { answer, reply: answer.reply, calls: answer.calls });
      await execute(answer.funcs.slice(streamed.funcs), [words, ...answer.clips.slice(streamed.clips)]);
      refresh();
    } catch (error) {
      if ((error as Error).name !== 'AbortError' && !hasReason(error, 'turn_cancelled')) exchange.error = error;
    }
    exchange.endedAt = Date.now();
    this.onChange();
  }
}

/** The text block for what is left to say. A real speaker runs a plain command, such as "pause", in silence. */
function unsaidOf({ reply, funcs, calls }: ChatAnswer, streamed: string): JsonObject {
  const isSilent = streamed === '' && funcs.length > 0 && !calls.some(({ text }) => text);
  return { type: 'text', text: isSilent ? '' : reply.replace(streamed, '') };
}
