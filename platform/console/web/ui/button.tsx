import type { IconNode } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { toastError } from '../signals.ts';
import { Icon } from './icon.tsx';

export interface ButtonProps {
  look?: 'primary' | 'quiet' | 'danger';
  icon?: IconNode;
  /** The name of a button that shows only an icon. */
  label?: string;
  disabled?: boolean;
  pressed?: boolean;
  /** A double click is two presses. */
  repeats?: boolean;
  children?: ComponentChildren;
}

/** While `onPress` runs, the button ignores presses but keeps the focus. A failure is shown as a toast. */
export function Button({
  look,
  icon,
  label,
  disabled,
  pressed,
  repeats,
  children,
  onPress,
}: ButtonProps & { onPress(): unknown }): VNode {
  const [isBusy, setBusy] = useState(false);
  const isRunning = useRef(false);
  const press = async (): Promise<void> => {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    try {
      await onPress();
    } catch (error) {
      toastError(error);
    }
    isRunning.current = false;
    setBusy(false);
  };
  return (
    <button
      type="button"
      class={`button ${look ?? ''} ${children ? '' : 'square'}`}
      aria-label={label}
      title={label}
      aria-busy={isBusy}
      aria-pressed={pressed}
      data-repeats={repeats}
      disabled={disabled}
      onClick={press}
    >
      {icon && <Icon of={icon} />}
      {children}
    </button>
  );
}
