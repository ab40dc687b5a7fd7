import { MessageCircle, Mic, Square } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MAX_TURN_TEXT } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { toastError } from '../../signals.ts';
import { Button } from '../../ui/button.tsx';
import { Input } from '../../ui/fields.tsx';
import { Form } from '../../ui/form.tsx';
import { Empty } from '../../ui/notices.tsx';
import { Facts } from '../speakers/facts.tsx';
import type { RunFunc } from '../speakers/funcs.ts';
import { PlayerControls } from '../speakers/player-controls.tsx';
import { Conversation } from './conversation.ts';
import { ExchangeView } from './exchange.tsx';
import { type Recording, record } from './recording.ts';

export function Playground({ agentId }: { agentId: string }): VNode {
  const say = strings().playground;
  const [conversation] = useState(() => Conversation.with(agentId));
  const { speaker, exchanges } = conversation;
  const [, setRound] = useState(0);
  const [recording, setRecording] = useState<Recording | undefined>(undefined);
  const live = useRef({ isOpen: true, stopRecording: () => {} }).current;
  const log = useRef<HTMLDivElement>(null);
  const run: RunFunc = async (name, args) => {
    await speaker.push({ structuredContent: { funcs: [{ name, arguments: args }] } });
  };

  useLayoutEffect(() => {
    conversation.onChange = () => setRound((last) => last + 1);
    return () => {
      live.isOpen = false;
      live.stopRecording();
      conversation.leave();
    };
  }, []);
  const newest = exchanges.at(-1);
  useEffect(() => {
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [newest, newest?.reply, newest?.calls.length, newest?.endedAt]);

  /** Sends a button's text. The button then disappears, so the focus moves to the log first. */
  const choose = (text: string): Promise<void> => {
    log.current?.focus();
    return conversation.take({ text });
  };

  const talk = async (): Promise<void> => {
    if (recording) return recording.stop();
    speaker.voice.stop();
    const started = await record();
    live.stopRecording = started.stop;
    setRecording(started);
    started.wav
      .finally(() => setRecording(undefined))
      .then((audio) => (live.isOpen ? conversation.take({ audio }) : undefined))
      .catch(toastError);
  };

  const { state } = speaker;
  return (
    <div class="card playground">
      <PlayerControls
        state={state}
        idleHint={say.idleHint}
        run={run}
        titles={async () => speaker.queue.rest.map(({ title }) => title)}
      />
      <Facts state={state} run={run} />
      {state.alarms.length > 0 && <small>{say.keepTabOpen}</small>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <div class="log" role="log" aria-label={say.conversation} ref={log} tabIndex={0}>
        {!newest && (
          <Empty icon={MessageCircle} title={say.emptyHint}>
            <div class="row chips">
              {[say.exampleMusic, say.exampleTimer, say.exampleRole].map((text) => (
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
            {...{ exchange, agentId }}
            onSend={exchange === newest ? choose : undefined}
          />
        ))}
      </div>
      <Form
        inline
        queues
        verb={say.send}
        onSubmit={async (values) => void (values.text('text') && conversation.take({ text: values.text('text') }))}
        more={
          <Button
            look={recording && 'danger'}
            icon={recording ? Square : Mic}
            label={recording ? say.stopAndSend : say.talk}
            onPress={talk}
          />
        }
      >
        <Input
          bare
          label={say.message}
          placeholder={recording ? say.listening : say.messagePlaceholder}
          name="text"
          maxLength={MAX_TURN_TEXT}
        />
      </Form>
    </div>
  );
}
