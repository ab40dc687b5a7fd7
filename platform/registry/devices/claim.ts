import type { PairingOutcome } from '../../../src/linx/pairing.ts';
import type { AdoptedDevice } from './devices.ts';
import type { TypedCode } from './typed-code.ts';

/** How long a claim waits for devices that neither prove its code nor decline it. */
const ANSWER_MS = 8000;

/** One typed code, while the waiting devices are asked whether it is theirs. */
export class Claim {
  readonly code: TypedCode;
  /** The device that proved the code, or undefined if none did. */
  readonly result: Promise<AdoptedDevice | undefined>;
  isOpen = true;
  /** A device knew the code, but could not get through to the TLS port. */
  wasUnreachable = false;
  readonly #adopt: (deviceId: string) => Promise<AdoptedDevice>;
  readonly #deadline = setTimeout(() => this.#end(undefined), ANSWER_MS).unref();
  #resolve: (device: Promise<AdoptedDevice> | undefined) => void = () => {};
  #unanswered: number;

  constructor(code: TypedCode, asked: number, adopt: (deviceId: string) => Promise<AdoptedDevice>) {
    this.code = code;
    this.#unanswered = asked;
    this.#adopt = adopt;
    this.result = new Promise((resolve) => (this.#resolve = resolve));
  }

  decline(): void {
    if (--this.#unanswered === 0) this.#end(undefined);
  }

  async accept(deviceId: string): Promise<PairingOutcome> {
    const adopted = this.#adopt(deviceId);
    this.#end(adopted);
    const { token, returning } = await adopted;
    return { token, returning };
  }

  #end(device: Promise<AdoptedDevice> | undefined): void {
    clearTimeout(this.#deadline);
    this.isOpen = false;
    this.#resolve(device);
  }
}
