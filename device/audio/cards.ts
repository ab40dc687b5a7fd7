import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ASOUND = '/proc/asound';

export interface Card {
  /** Unlike its number, this stays when cards are plugged in another order. */
  id: string;
  driver: string;
  name: string;
  plays: boolean;
  records: boolean;
}

export function listCards(root: string = ASOUND): Card[] {
  const list = existsSync(join(root, 'cards')) ? readFileSync(join(root, 'cards'), 'utf8') : '';
  return [...list.matchAll(/^ *(\d+) \[(\S+) *\]: (.*?) - (.*)$/gm)].map(
    ([, number, id = '', driver = '', name = '']) => {
      const folder = join(root, `card${number}`);
      const streams = existsSync(folder) ? readdirSync(folder).join() : '';
      return { id, driver, name: name.trim(), plays: /pcm\d+p/.test(streams), records: /pcm\d+c/.test(streams) };
    },
  );
}

/** A desktop's sound server mixes and converts by itself, and holds the cards. A service has none. */
export function hasSoundServer(): boolean {
  const { PULSE_SERVER, XDG_RUNTIME_DIR: runtime } = process.env;
  return Boolean(
    PULSE_SERVER || (runtime && ['pulse/native', 'pipewire-0'].some((name) => existsSync(join(runtime, name)))),
  );
}

/** What somebody plugged in was plugged in to be used: USB, then a HAT, then the jack, and HDMI last. */
function rank({ id, driver }: Card): number {
  return driver === 'USB-Audio' ? 0 : /hdmi/i.test(id + driver) ? 3 : driver.startsWith('bcm2835') ? 2 : 1;
}

/** A USB card that records may be a microphone with an empty headphone socket, so a HAT that only plays beats it. */
function outputRank(card: Card): number {
  return rank(card) < 2 && card.records ? 1.5 + rank(card) / 4 : rank(card);
}

/** With no name, the best one. Undefined if the name is no card's. */
function chosen(cards: Card[], wanted: string | undefined, rankOf: (card: Card) => number): Card | undefined {
  const word = wanted?.toLowerCase();
  const ranked = cards.toSorted((a, b) => rankOf(a) - rankOf(b));
  if (word === undefined) return ranked[0];
  return (
    ranked.find(({ id }) => id.toLowerCase() === word) ?? ranked.find(({ name }) => name.toLowerCase().includes(word))
  );
}

/** The ALSA device to play on, or undefined to leave it to mpv. A name that is no card's is taken as ALSA's own. */
export function outputOf(wanted: string | undefined, cards: Card[] = listCards()): string | undefined {
  if (wanted === 'default' || (wanted === undefined && hasSoundServer())) return undefined;
  const card = chosen(
    cards.filter(({ plays }) => plays),
    wanted,
    outputRank,
  );
  if (!card) return wanted;
  // `plug` converts the rate, and `dmix` lets speech and music share the card. The jack mixes by itself, and HDMI cannot.
  return rank(card) < 2 ? `plug:"dmix:CARD=${card.id}"` : `sysdefault:CARD=${card.id}`;
}

/** The ALSA device to record from. */
export function inputOf(wanted: string, cards: Card[] = listCards()): string {
  if (wanted === 'default' || (wanted === 'auto' && hasSoundServer())) return 'default';
  const card = chosen(
    cards.filter(({ records }) => records),
    wanted === 'auto' ? undefined : wanted,
    rank,
  );
  return card ? `plughw:CARD=${card.id}` : wanted.replace(/^auto$/, 'default');
}
