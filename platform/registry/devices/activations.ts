import { LRUCache } from 'lru-cache';
import { CODE_SECONDS } from '../../../src/linx/pairing.ts';
import { hashOf, newSecret } from '../accounts/tokens.ts';
import type { BoardLink, BoardRecords } from './board-records.ts';
import type { Pairings } from './pairings.ts';

/** More than can wait to be paired, as those that were just paired are here too. */
const MAX_RECENT = 2000;
/** Version 4 is the one that is drawn at random. */
const RANDOM_UUID = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;

/** What a board says of itself, and where its request came from. */
export interface BoardIdentity {
  mac: string;
  clientId: string;
  address: string;
}

/** A MAC as a board's device id: in lower case, with colons. */
export function normalMac(mac: string): string {
  return mac.toLowerCase().replaceAll('-', ':');
}

interface Offer {
  code: string;
  /** Names the pairing. It is not given out. */
  secret: string;
  token: string;
}

/**
 * Decides who is given a board's token. Anybody can learn a MAC, so the proof is the `Client-Id`, which the firmware
 * draws at random at its first start. Any other id, such as a hash of the MAC, proves nothing: that client is given its
 * token only at the address that showed the code, and only while that code is young.
 */
export class Activations {
  readonly #records: BoardRecords;
  readonly #pairings: Pairings;
  readonly #offers = new LRUCache<string, Offer>({ max: MAX_RECENT, ttl: CODE_SECONDS * 1000 });

  constructor(records: BoardRecords, pairings: Pairings) {
    this.#records = records;
    this.#pairings = pairings;
  }

  /** The paired board that this is, if it is one. */
  find(identity: BoardIdentity): ReturnType<BoardRecords['find']> {
    const key = keyOf(identity);
    return this.#records.find(key, this.#offers.get(key)?.token);
  }

  /** A code to show, and the token that will work once it has been typed. Asking again gives the same. */
  offer(identity: BoardIdentity, link: BoardLink): Omit<Offer, 'secret'> {
    const key = keyOf(identity);
    const known = this.#offers.get(key);
    if (known && this.#pairings.isWaiting(known.secret)) return known;
    const board = { token: newSecret('board'), clientHash: isGuessable(identity) ? null : key, link };
    const { code = '', secret } = this.#pairings.begin(identity.mac, identity.address, false, (accountId, fields) =>
      this.#records.adopt(accountId, fields, board),
    );
    const offer = { code, secret, token: board.token };
    this.#offers.set(key, offer);
    return offer;
  }
}

function keyOf(identity: BoardIdentity): string {
  return hashOf(JSON.stringify([identity.mac, identity.clientId, isGuessable(identity) && identity.address]));
}

function isGuessable({ mac, clientId }: BoardIdentity): boolean {
  return !RANDOM_UUID.test(clientId) || clientId.endsWith(mac.replaceAll(':', ''));
}
