import { MessageCircle, Mic, Square } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { JsonObject } from '../../../../../src/base/json.ts';
import type { FuncName } from '../../../../../src/linx/funcs.ts';
import type { ChatAnswer } from '../../../../entries/rest/chat.ts';
import { ApiError, request } from '../../api.ts';
import { MAX_TURN_TEXT } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { toastError } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { Form, Input } from '../../ui/form.tsx';
import { Empty } from '../../ui/notices.tsx';
import { PlayerControls } from '../speakers/player-controls.tsx';
import { BrowserSpeaker } from './browser-speaker.ts';
import { type Exchange, ExchangeView } from './exchange.tsx';
import { type Recording, record } from './recording.ts';

/** The result that a linked speaker would have been sent for this turn. */
function resultOf({ reply, funcs, clips, calls }: ChatAnswer): JsonObject {
  // A real speaker runs a plain command, such as "pause", without saying anything.
  const isSilent = funcs.length > 0 && !calls.some(({ text }) => text);
  return { content: [{ type: 'text', text: isSilent ? '' : reply }, ...clips], structuredContent: { funcs } };
}

export function Playground({ agentId }: { agentId: string }): VNode {
  const [speaker] = useState(() => new BrowserSpeaker(agentId));
  const [session_id] = useState(() => `playground-${Math.random().toString(36).slice(2, 8)}`);
  const [state, setState] = useState(speaker.state);
  const [exchanges, setExchanges] = useState<Exchange[]>([]);
  const [recording, setRecording] = useState<Recording | undefined>(undefined);
  const live = useRef({ turn: 0, stopRecording: () => {} }).current;
  const log = useRef<HTMLDivElement>(null);
  const run = async (name: FuncName, args?: object): Promise<void> => {
    await speaker.push({ structuredContent: { funcs: [{ name, arguments: args }] } });
  };

  useEffect(() => {
    speaker.onChange = () => setState(speaker.state);
    return () => {
      live.turn = -1;
      live.stopRecording();
      void run('linx_stop');
    };
  }, []);
  useEffect(() => {
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [exchanges]);

  const sendTurn = async (said: { text: string } | { audio: string }): Promise<void> => {
    const id = ++live.turn;
    const settle = (outcome: Partial<Exchange>): void =>
      setExchanges((all) => all.map((one) => (one.id === id ? { ...one, ...outcome } : one)));
    speaker.stopSpeaking();
    setExchanges((all) => [...all, { id, text: 'text' in said ? said.text : '…' }]);
    try {
      const answer = await request<ChatAnswer>('POST', `/agents/${agentId}/chat`, {
        ...said,
        session_id,
        state: speaker.state,
      });
      if (id !== live.turn) return settle({ answer });
      const { funcs } = await speaker.push(resultOf(answer));
      const skipped = funcs.filter(({ status }) => status === 'skipped').map(({ name }) => name);
      settle({ answer, skipped: [...new Set(skipped)] });
    } catch (error) {
      settle(error instanceof ApiError && error.msg === 'turn cancelled' ? { isCancelled: true } : { error });
    }
  };

  /** Sends a button's text. The button then disappears, so the focus moves to the log first. */
  const choose = (text: string): Promise<void> => {
    log.current?.focus();
    return sendTurn({ text });
  };

  const talk = async (): Promise<void> => {
    if (recording) return recording.stop();
    speaker.stopSpeaking();
    const started = await record();
    live.stopRecording = started.stop;
    setRecording(started);
    started.wav
      .finally(() => setRecording(undefined))
      .then((audio) => (live.turn < 0 ? undefined : sendTurn({ audio })))
      .catch(toastError);
  };

  const examples = [
    strings().playground.exampleMusic,
    strings().playground.exampleNowPlaying,
    strings().playground.exampleRole,
  ];
  return (
    <div class="card playground">
      <PlayerControls state={state} idleHint={strings().playground.idleHint} run={run} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <div class="log" role="log" aria-label={strings().playground.conversation} ref={log} tabIndex={0}>
        {exchanges.length === 0 && (
          <Empty icon={MessageCircle} title={strings().playground.emptyHint}>
            <div class="row chips">
              {examples.map((text) => (
                <Button key={text} onPress={() => choose(text)}>
                  {text}
                </Button>
              ))}
            </div>
          </Empty>
        )}
        {exchanges.map((exchange) => (
          <ExchangeView
            key={exchange.id}
            exchange={exchange}
            onAnswer={exchange.id === live.turn ? choose : undefined}
          />
        ))}
      </div>
      <Form
        inline
        resets
        verb={strings().playground.send}
        onSubmit={async (values) => void sendTurn({ text: values.text('text') })}
        more={
          <Button
            look={recording && 'danger'}
            icon={recording ? Square : Mic}
            label={recording ? strings().playground.stopAndSend : strings().playground.talk}
            onPress={talk}
          />
        }
      >
        <Input
          bare
          label={strings().playground.message}
          placeholder={recording ? strings().playground.listening : strings().playground.messagePlaceholder}
          name="text"
          maxLength={MAX_TURN_TEXT}
          required
        />
      </Form>
    </div>
  );
}
