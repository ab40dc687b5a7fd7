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
    // Closing is what gives the focus back.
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

interface OpenerProps extends ButtonProps {
  title: string;
  content(close: () => void): ComponentChildren;
}

/** A button, and the dialog that it opens. */
export function Opener({ title, content, ...button }: OpenerProps): VNode {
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

/** The bin at the end of a row. */
export function Delete({
  name,
  warning,
  onConfirm,
}: { name: string } & Pick<ConfirmProps, 'warning' | 'onConfirm'>): VNode {
  return (
    <Confirm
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
  /** What will follow. */
  warning: string;
  verb: string;
  onConfirm(): Promise<unknown>;
}

/** A button for what cannot be undone. */
export function Confirm({ question, warning, verb, onConfirm, ...button }: ConfirmProps): VNode {
  return (
    <Opener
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
