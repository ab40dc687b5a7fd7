import { Check, X } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { strings } from '../preferences.ts';
import { useSignal } from '../signals.ts';
import { Button } from './button.tsx';
import { Icon } from './icon.tsx';
import { Problem } from './notices.tsx';

const [NEWS_MS, ERROR_MS] = [3500, 15_000];

/** Shows the newest. */
export function Toasts(): VNode {
  const [toast, setToast] = useState<{ text: string } | { error: unknown } | undefined>(undefined);
  useSignal('toast', setToast);
  useEffect(() => {
    const timer = setTimeout(() => setToast(undefined), toast && 'error' in toast ? ERROR_MS : NEWS_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div class="toasts" role="status">
      {toast && 'text' in toast && (
        <div class="toast">
          <Icon of={Check} />
          {toast.text}
        </div>
      )}
      {toast && 'error' in toast && (
        <Problem error={toast.error}>
          <Button look="quiet" icon={X} label={strings().common.dismiss} onPress={() => setToast(undefined)} />
        </Problem>
      )}
    </div>
  );
}
