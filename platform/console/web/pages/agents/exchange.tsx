import { Wrench } from 'lucide';
import type { VNode } from 'preact';
import type { CallNote } from '../../../../conversation/turn.ts';
import type { ChatAnswer } from '../../../../entries/rest/chat.ts';
import { textOf } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Button } from '../../ui/button.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Badge, ErrorNotice } from '../../ui/notices.tsx';
import { shownName } from '../store/listing.tsx';

export interface Exchange {
  id: number;
  text: string;
  answer?: ChatAnswer;
  /** Funcs that the browser cannot run. */
  skipped?: string[];
  error?: unknown;
  isCancelled?: boolean;
}

/** `onAnswer` is given only to the newest, since a yes counts only in the very next turn. */
export function ExchangeView({
  exchange,
  onAnswer,
}: {
  exchange: Exchange;
  onAnswer?(text: string): Promise<void>;
}): VNode {
  const { text, answer, skipped = [], error, isCancelled } = exchange;
  return (
    <>
      <p class="bubble mine">{answer?.heard || text}</p>
      {answer?.calls.map((call, at) => (
        <Call key={at} call={call} />
      ))}
      {answer && <p class="bubble">{answer.reply || strings().playground.heardNothing}</p>}
      {skipped.length > 0 && <small>{strings().playground.needsRealSpeaker(skipped)}</small>}
      {onAnswer && answer?.calls.some(({ outcome }) => outcome === 'waiting') && (
        <div class="row">
          <Button look="primary" onPress={() => onAnswer(strings().playground.yes)}>
            {strings().playground.approve}
          </Button>
          <Button onPress={() => onAnswer(strings().playground.no)}>{strings().playground.decline}</Button>
        </div>
      )}
      {error !== undefined && <ErrorNotice error={error} />}
      {!answer && error === undefined && !isCancelled && <p class="bubble muted">{strings().playground.thinking}</p>}
    </>
  );
}

function Call({ call: { mcp_name, name, arguments: args, outcome, text } }: { call: CallNote }): VNode {
  return (
    <details class="call" open={outcome === 'waiting'}>
      <summary>
        <Icon of={Wrench} />
        {shownName(mcp_name)} <code>{name}</code>
        {outcome === 'error' && <Badge tone="bad">{strings().common.error}</Badge>}
        {outcome === 'waiting' && <Badge tone="warn">{strings().common.asksFirst}</Badge>}
      </summary>
      <pre>{[textOf(args), text].filter(Boolean).join('\n→ ')}</pre>
    </details>
  );
}
