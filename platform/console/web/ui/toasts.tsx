import { BellRing, Check, X } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { hintFor } from '../error-hints.ts';
import { strings } from '../preferences.ts';
import { useSignal } from '../signals.ts';
import { Button } from './button.tsx';
import { Icon } from './icon.tsx';
import { ErrorNotice } from './notices.tsx';

const [MESSAGE_MS, ERROR_MS] = [7000, 15_000];

/** The news of an earlier action may come late, and must not hide that of the last. */
const SHOWN = 2;

type Toast = { text: string } | { error: unknown };

/** Shows the newest toasts, and the playground's alarm while that rings. */
export function Toasts(): VNode {
  const [toasts, setToasts] = useState<Toast[]>([]);
  const [ringing, setRinging] = useState<{ words: string; silence(): void } | null>(null);
  const dismiss = (toast: Toast): void => setToasts((all) => all.filter((other) => other !== toast));
  useSignal('toast', (toast) => {
    setToasts((all) => [...all.filter((other) => wordsOf(other) !== wordsOf(toast)), toast].slice(-SHOWN));
    setTimeout(dismiss, 'error' in toast ? ERROR_MS : MESSAGE_MS, toast);
  });
  useSignal('ringing', setRinging);
  return (
    <div class="toasts" role="status">
      {ringing && (
        <div class="ringing">
          <Icon of={BellRing} />
          {ringing.words}
          <Button onPress={ringing.silence}>{strings().speakers.silence}</Button>
        </div>
      )}
      {toasts.map((toast) =>
        'text' in toast ? (
          <div key={wordsOf(toast)} class="toast">
            <Icon of={Check} />
            {toast.text}
          </div>
        ) : (
          <ErrorNotice key={wordsOf(toast)} error={toast.error}>
            <Button look="quiet" icon={X} label={strings().common.dismiss} onPress={() => dismiss(toast)} />
          </ErrorNotice>
        ),
      )}
    </div>
  );
}

function wordsOf(toast: Toast): string {
  return 'text' in toast ? toast.text : hintFor(toast.error).hint;
}
