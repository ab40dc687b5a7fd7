import type { IconNode } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { toastError } from '../signals.ts';
import { Icon } from './icon.tsx';

export interface ButtonProps {
  look?: 'primary' | 'quiet' | 'danger';
  icon?: IconNode;
  /** The name of a button that shows only an icon. */
  label?: string;
  disabled?: boolean;
  pressed?: boolean;
  children?: ComponentChildren;
}

/** While `onPress` runs, the button ignores presses but keeps the focus. A failure is shown as a toast. */
export function Button({
  look,
  icon,
  label,
  disabled,
  pressed,
  children,
  onPress,
}: ButtonProps & { onPress(): unknown }): VNode {
  const [isBusy, setBusy] = useState(false);
  const press = async (): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    try {
      await onPress();
    } catch (error) {
      toastError(error);
    }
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
      disabled={disabled}
      onClick={press}
    >
      {icon && <Icon of={icon} />}
      {children}
    </button>
  );
}
