import { useEffect } from 'preact/hooks';

/** What one part of the page tells the others. */
interface Signals {
  /** Somebody may have signed in or out, or the session may have ended. */
  session: undefined;
  /** Another user is signed in now. */
  user: undefined;
  preferences: undefined;
  toast: { text: string } | { error: unknown };
  /** An alarm of the playground has begun to ring, or with null, has ceased to. */
  ringing: { words: string; silence(): void } | null;
}

export function signal<Name extends keyof Signals>(name: Name, detail?: Signals[Name]): void {
  dispatchEvent(new CustomEvent(`linx:${name}`, { detail }));
}

/** Gives the function that stops listening. */
export function onSignal<Name extends keyof Signals>(
  name: Name,
  listener: (detail: Signals[Name]) => void,
): () => void {
  const listen = (event: Event): void => listener((event as CustomEvent).detail);
  addEventListener(`linx:${name}`, listen);
  return () => removeEventListener(`linx:${name}`, listen);
}

export function useSignal<Name extends keyof Signals>(name: Name, listener: (detail: Signals[Name]) => void): void {
  useEffect(() => onSignal(name, listener));
}

export function toast(text: string): void {
  signal('toast', { text });
}

export function toastError(error: unknown): void {
  signal('toast', { error });
}
