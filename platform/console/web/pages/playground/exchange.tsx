import { ShieldQuestion, Wrench } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { CallNote } from '../../../../conversation/turn.ts';
import type { ChatAnswer } from '../../../../entries/rest/chat.ts';
import { ApiError } from '../../api.ts';
import { errorFrom } from '../../error-hints.ts';
import { textOf } from '../../format.ts';
import { ANSWER_MS } from '../../limits.ts';
import { strings } from '../../preferences.ts';
import { href } from '../../router.ts';
import { Button } from '../../ui/button.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Badge, ErrorNotice } from '../../ui/notices.tsx';
import { shownName } from '../store/listing.tsx';
import { NEEDS_REAL_SPEAKER } from './browser-speaker.ts';
import type { Exchange } from './conversation.ts';

/** A yes needs time to reach the platform. */
const MARGIN_MS = 3000;

interface ExchangeProps {
  exchange: Exchange;
  agentId: string;
  /** Given only to the newest, since a yes counts only in the very next turn. */
  onSend?(text: string): Promise<void>;
}

export function ExchangeView({ exchange, agentId, onSend }: ExchangeProps): VNode {
  const { text, reply, calls, skipped, answer, endedAt, error } = exchange;
  const say = strings().playground;
  const waiting = calls.filter(({ outcome }) => outcome === 'waiting');
  const unreal = [...new Set(skipped.filter(({ reason }) => reason === NEEDS_REAL_SPEAKER).map(({ name }) => name))];
  const refused = skipped.find(({ reason }) => reason !== NEEDS_REAL_SPEAKER);
  return (
    <>
      <p class="bubble mine">{text}</p>
      {calls.map((call, at) => call.outcome !== 'waiting' && <Call key={at} call={call} />)}
      {(reply || answer) && <p class="bubble">{reply || say.heardNothing}</p>}
      {unreal.length > 0 && <small title={unreal.join(', ')}>{say.needsRealSpeaker}</small>}
      {refused && <ErrorNotice error={new ApiError('func_skipped', `${refused.name}: ${refused.reason}`)} />}
      {answer?.model_fault && <ModelFault fault={answer.model_fault} agentId={agentId} />}
      {endedAt && answer && waiting.length > 0 && (
        <Approval calls={waiting} askedAt={endedAt} text={text} onSend={onSend} />
      )}
      {error !== undefined && <ErrorNotice error={error} />}
      {!endedAt && !reply && <p class="bubble muted">{say.thinking}</p>}
    </>
  );
}

function Call({ call: { mcp_name, name, arguments: args, outcome, text } }: { call: CallNote }): VNode {
  const failure = outcome === 'error' && text.includes(' failed: ') && errorFrom(text, 'tool_call_failed');
  return (
    <>
      <details class="call" open={outcome === 'error' && !failure}>
        <summary>
          <Icon of={Wrench} />
          {shownName(mcp_name)} <code>{name}</code>
          {outcome === 'error' && <Badge tone="bad">{strings().common.error}</Badge>}
        </summary>
        <pre>{[textOf(args), text].filter(Boolean).join('\n→ ')}</pre>
      </details>
      {failure && <ErrorNotice error={failure} />}
    </>
  );
}

function ModelFault({
  fault: { reason, detail, is_own },
  agentId,
}: {
  fault: NonNullable<ChatAnswer['model_fault']>;
  agentId: string;
}): VNode {
  const say = strings().playground;
  return (
    <ErrorNotice error={new ApiError(reason, detail)} lead={is_own ? say.ownModelFailed : say.modelFailed}>
      {detail ? (
        <a href={is_own ? href('agents', agentId, 'settings') : href('settings', 'models')}>
          {strings().common.settings}
        </a>
      ) : (
        reason !== 'cap_reached' && say.tellAdmin
      )}
    </ErrorNotice>
  );
}

/** The calls that wait for a yes, exactly as they would run. */
function Approval({
  calls,
  askedAt,
  text,
  onSend,
}: { calls: CallNote[]; askedAt: number; text: string } & Pick<ExchangeProps, 'onSend'>): VNode {
  const say = strings().playground;
  const leftMs = (): number => askedAt + ANSWER_MS - MARGIN_MS - Date.now();
  const [hasExpired, setExpired] = useState(leftMs() <= 0);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(true), leftMs());
    return () => clearTimeout(timer);
  }, []);
  // The timer stands still while the computer sleeps.
  const approve = async (): Promise<void> => (leftMs() > 0 ? onSend?.(say.yes) : setExpired(true));
  return (
    <section class="approval" aria-label={strings().common.asksFirst}>
      {calls.map(({ mcp_name, name, arguments: args }, at) => (
        <div key={at}>
          <p class="row">
            <Icon of={ShieldQuestion} />
            {shownName(mcp_name)} <code>{name}</code>
          </p>
          {Object.keys(args).length > 0 && <pre>{textOf(args)}</pre>}
        </div>
      ))}
      {onSend && (
        <div class="row">
          {hasExpired ? (
            <>
              <span role="status">{say.expired}</span>
              <Button onPress={() => onSend(text)}>{say.askAgain}</Button>
            </>
          ) : (
            <>
              <Button look="primary" onPress={approve}>
                {say.approve}
              </Button>
              <Button onPress={() => onSend(say.no)}>{say.decline}</Button>
            </>
          )}
        </div>
      )}
    </section>
  );
}
