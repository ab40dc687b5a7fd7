import { Trash2, X } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { strings } from '../preferences.ts';
import { Button, type ButtonProps } from './button.tsx';
import { Form } from './form.tsx';

interface DialogProps {
  title: string;
  children: ComponentChildren;
  onClose(): void;
}

/** Open for as long as it is rendered. */
function Dialog({ title, children, onClose }: DialogProps): VNode {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Only close() returns the focus to the button that opened the dialog.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
      <div class="dismiss">
        <Button look="quiet" icon={X} label={strings().common.close} onPress={onClose} />
      </div>
    </dialog>
  );
}

interface DialogButtonProps extends ButtonProps {
  title: string;
  content(close: () => void): ComponentChildren;
}

/** A button, and the dialog that it opens. */
export function DialogButton({ title, content, ...button }: DialogButtonProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button {...button} onPress={() => setOpen(true)} />
      {isOpen && (
        <Dialog title={title} onClose={close}>
          {content(close)}
        </Dialog>
      )}
    </>
  );
}

/** The delete button at the end of a row, which asks first. */
export function DeleteButton({
  name,
  warning,
  onConfirm,
}: { name: string } & Pick<ConfirmProps, 'warning' | 'onConfirm'>): VNode {
  return (
    <ConfirmButton
      look="quiet"
      icon={Trash2}
      label={strings().common.deleteNamed(name)}
      question={strings().common.deleteQuestion(name)}
      verb={strings().common.delete}
      {...{ warning, onConfirm }}
    />
  );
}

interface ConfirmProps extends ButtonProps {
  question: string;
  /** The consequences of confirming. */
  warning: string;
  verb: string;
  onConfirm(): Promise<unknown>;
}

/** A button that asks before an action that cannot be undone. */
export function ConfirmButton({ question, warning, verb, onConfirm, ...button }: ConfirmProps): VNode {
  return (
    <DialogButton
      {...button}
      title={question}
      content={(close) => (
        <Form
          verb={verb}
          look="danger"
          onSubmit={() => onConfirm().then(close)}
          more={<Button onPress={close}>{strings().common.cancel}</Button>}
        >
          <p>{warning}</p>
        </Form>
      )}
    />
  );
}
