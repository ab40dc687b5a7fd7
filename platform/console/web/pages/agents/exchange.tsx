import { Wrench } from 'lucide';
import type { VNode } from 'preact';
import type { CallNote } from '../../../../conversation/turn.ts';
import type { ChatAnswer } from '../../../../entries/rest/chat.ts';
import { textOf } from '../../format.ts';
import { t } from '../../preferences.ts';
import { Button } from '../../ui/button.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Badge, Problem } from '../../ui/notices.tsx';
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
      {answer && (
        <p class="bubble">
          {answer.reply ||
            t('I heard no words. Try again, closer to the microphone.', '没有听到说话，请靠近麦克风再试一次。')}
        </p>
      )}
      {skipped.length > 0 && (
        <small>
          {t(`Only a real speaker can do this: ${skipped.join(', ')}`, `只有真正的音箱才能执行：${skipped.join('、')}`)}
        </small>
      )}
      {onAnswer && answer?.calls.some(({ outcome }) => outcome === 'waiting') && (
        <div class="row">
          <Button look="primary" onPress={() => onAnswer(t('Yes', '是的'))}>
            {t('Approve', '同意')}
          </Button>
          <Button onPress={() => onAnswer(t('No', '不要'))}>{t('Decline', '拒绝')}</Button>
        </div>
      )}
      {error !== undefined && <Problem error={error} />}
      {!answer && error === undefined && !isCancelled && <p class="bubble muted">{t('Thinking…', '思考中…')}</p>}
    </>
  );
}

function Call({ call: { mcp_name, name, arguments: args, outcome, text } }: { call: CallNote }): VNode {
  return (
    <details class="call" open={outcome === 'waiting'}>
      <summary>
        <Icon of={Wrench} />
        {shownName(mcp_name)} <code>{name}</code>
        {outcome === 'error' && <Badge tone="bad">{t('Error', '出错')}</Badge>}
        {outcome === 'waiting' && <Badge tone="warn">{t('Asks first', '先询问')}</Badge>}
      </summary>
      <pre>{[textOf(args), text].filter(Boolean).join('\n→ ')}</pre>
    </details>
  );
}
