import { BellRing, Check, X } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { strings } from '../preferences.ts';
import { useSignal } from '../signals.ts';
import { Button } from './button.tsx';
import { Icon } from './icon.tsx';
import { ErrorNotice } from './notices.tsx';

const [MESSAGE_MS, ERROR_MS] = [7000, 15_000];

/** Shows the newest toast, in place of any earlier one, and the playground's alarm while that rings. */
export function Toasts(): VNode {
  const [toast, setToast] = useState<{ text: string } | { error: unknown } | undefined>(undefined);
  const [ringing, setRinging] = useState<{ words: string; silence(): void } | null>(null);
  useSignal('toast', setToast);
  useSignal('ringing', setRinging);
  useEffect(() => {
    const timer = setTimeout(() => setToast(undefined), toast && 'error' in toast ? ERROR_MS : MESSAGE_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div class="toasts" role="status">
      {ringing && (
        <div class="ringing">
          <Icon of={BellRing} />
          {ringing.words}
          <Button onPress={ringing.silence}>{strings().speakers.silence}</Button>
        </div>
      )}
      {toast && 'text' in toast && (
        <div class="toast">
          <Icon of={Check} />
          {toast.text}
        </div>
      )}
      {toast && 'error' in toast && (
        <ErrorNotice error={toast.error}>
          <Button look="quiet" icon={X} label={strings().common.dismiss} onPress={() => setToast(undefined)} />
        </ErrorNotice>
      )}
    </div>
  );
}
