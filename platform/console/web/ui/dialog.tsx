import { Trash2, X } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAnswer } from '../data.ts';
import { strings } from '../preferences.ts';
import { Button, type ButtonProps } from './button.tsx';
import { Form } from './form.tsx';
import { Loaded } from './notices.tsx';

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
  ...confirm
}: { name: string } & Pick<ConfirmProps, 'warning' | 'affected' | 'obstacle' | 'onConfirm'>): VNode {
  return (
    <ConfirmButton
      look="quiet"
      icon={Trash2}
      label={strings().common.deleteNamed(name)}
      question={strings().common.deleteQuestion(name)}
      verb={strings().common.delete}
      {...confirm}
    />
  );
}

interface ConfirmProps extends ButtonProps {
  question: string;
  /** The consequences of confirming. */
  warning: string;
  /** Finds out whom it affects, in a sentence for each kind. Nothing can be confirmed before those are shown. */
  affected?(): Promise<string[]>;
  /** Finds out what rules it out, and what to do about that. It is empty if nothing does. */
  obstacle?(): Promise<string>;
  verb: string;
  onConfirm(): Promise<unknown>;
}

/** A button that asks before an action that cannot be undone. */
export function ConfirmButton({
  question,
  warning,
  affected,
  obstacle,
  verb,
  onConfirm,
  ...button
}: ConfirmProps): VNode {
  return (
    <DialogButton
      {...button}
      title={question}
      content={(close) => <Confirmation {...{ warning, affected, obstacle, verb, onConfirm, close }} />}
    />
  );
}

function Confirmation({
  warning,
  affected = async () => [],
  obstacle = async () => '',
  verb,
  onConfirm,
  close,
}: Omit<ConfirmProps, 'question'> & { close(): void }): VNode {
  const found = useAnswer(`affected ${useId()}`, () => Promise.all([obstacle(), affected()]), { isCostly: true });
  return (
    <Loaded from={found}>
      {([inTheWay, sentences]) =>
        inTheWay ? (
          <div class="stack">
            <p class="warning">{inTheWay}</p>
            <div class="row">
              <Button onPress={close}>{strings().common.cancel}</Button>
            </div>
          </div>
        ) : (
          <Form
            verb={verb}
            look="danger"
            onSubmit={() => onConfirm().then(close)}
            more={<Button onPress={close}>{strings().common.cancel}</Button>}
          >
            {sentences.filter(Boolean).map((sentence) => (
              <p key={sentence} class="warning">
                {sentence}
              </p>
            ))}
            <p>{warning}</p>
          </Form>
        )
      }
    </Loaded>
  );
}

/** A sentence that names these things. It is empty if there are none. */
export function naming(sentence: (names: string) => string, things: (string | { name: string })[]): string {
  const names = things.map((thing) => (typeof thing === 'string' ? thing : thing.name));
  return names.length > 0 ? sentence(new Intl.ListFormat(strings().locale).format(names)) : '';
}
