import { ErrorCode, type JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { Grant } from '../../../base/grant.ts';
import type { Signer } from '../../../base/signer.ts';
import { RpcError } from '../../../gateway/core/errors.ts';

const LIFE_MS = 30 * 60_000;

/** What a `requestState` of ours stands for: a call that is held here, or a modern server's own state. */
export interface State {
  held?: string;
  upstream?: string;
}

/** Writes and reads the states of one request. A state works only with the same token, method and name. */
export class RequestStates {
  readonly #signer: Signer;
  readonly #purpose: string;

  constructor(signer: Signer, { tokenId }: Grant, { method, params }: JSONRPCRequest) {
    this.#signer = signer;
    this.#purpose = JSON.stringify(['request state', tokenId, method, params?.name ?? params?.uri]);
  }

  write(state: State): string {
    return this.#signer.sign(this.#purpose, { ...state, until: Date.now() + LIFE_MS });
  }

  read(given: unknown): State {
    const state = this.find(given);
    if (!state) throw deadState();
    return state;
  }

  /** Undefined for a state that has expired, or is not for this request. */
  find(given: unknown): State | undefined {
    if (given === undefined) return {};
    const state = this.#signer.verify<State & { until: number }>(this.#purpose, String(given));
    return state && state.until >= Date.now() ? state : undefined;
  }
}

export function deadState(): RpcError {
  return new RpcError(ErrorCode.InvalidParams, 'this requestState has expired, or is not for this request');
}
