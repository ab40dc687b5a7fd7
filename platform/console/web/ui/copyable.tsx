import { Copy } from 'lucide';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { strings } from '../preferences.ts';
import { toast } from '../signals.ts';
import { Button } from './button.tsx';

export function Copyable({ text }: { text: string }): VNode {
  const block = useRef<HTMLPreElement>(null);
  // A platform on a home network is on plain http, where there is no navigator.clipboard.
  const copy = (): void => {
    getSelection()?.selectAllChildren(block.current as Node);
    if (document.execCommand('copy')) toast(strings().common.copied);
  };
  return (
    <div class="copyable">
      <pre ref={block}>{text}</pre>
      <Button look="quiet" icon={Copy} label={strings().common.copy} onPress={copy} />
    </div>
  );
}
