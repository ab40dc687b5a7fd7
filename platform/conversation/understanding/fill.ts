import type { JsonObject } from '../../../src/base/json.ts';
import { type Intent, WHOLE_SENTENCE } from '../../../src/language/learned-types.ts';
import { overlaps, type Sentence, type Span, textOf } from './sentence.ts';
import { QUANTITY_SLOTS, quantityIn, type Slot } from './slots.ts';
import type { SlotSpan } from './tagger.ts';

/** This is mostly an article or a pronoun. */
const ONE = /^(one|一)$/i;

export interface Filled {
  args: JsonObject;
  /** The words of each slot that was read. */
  said: Record<string, string>;
  /** A slot was there, and could not be read. So the arguments may be wider than what was asked for. */
  isPartial: boolean;
}

/** An intent's arguments, from the tagger's spans and the sentence's quantities. */
export function fill(sentence: Sentence, intent: Intent, tagged: SlotSpan[], slots: Record<string, Slot>): Filled {
  const fixed = Object.entries(intent.args).map(([name, value]) => [
    name,
    value === WHOLE_SENTENCE ? sentence.text : value,
  ]);
  const filled: Filled = { args: Object.fromEntries(fixed), said: {}, isPartial: false };
  const spans = withQuantities(sentence, intent, tagged);
  // In "two or three minutes", a number that no slot took casts doubt on the quantity beside it.
  const isNear = (one: Span, other: Span): boolean => overlaps({ from: one.from - 2, to: one.to + 1 }, other);
  const unused = sentence.quantities.filter((quantity) => !spans.some((span) => overlaps(span, quantity)));
  filled.isPartial = spans.some(
    (span) => quantityIn(span.slot) && unused.some((each) => isNear(span, each) && !ONE.test(textOf(sentence, each))),
  );
  for (const slot of new Set(spans.map((span) => span.slot))) {
    const pieces = spans.filter((span) => span.slot === slot);
    // A time may come in pieces ("tomorrow, wake me at six"). A name has none, so it runs from its first to its last.
    const texts = quantityIn(slot)
      ? [pieces.map((piece) => textOf(sentence, piece)).join(' '), ...pieces.map((piece) => textOf(sentence, piece))]
      : [textOf(sentence, nameSpan(pieces, spans))];
    // A time with no hour is still worth having. The tool asks for the rest.
    const read: Slot = (text) =>
      slots[slot]
        ? (slots[slot](text) ?? (quantityIn(slot) === 'time' ? slots.which?.(text) : undefined))
        : { [slot]: text };
    const text = texts.find((each) => read(each) !== undefined);
    filled.isPartial ||= text !== texts[0];
    if (text === undefined) continue;
    Object.assign(filled.args, read(text));
    filled.said[slot] = text;
  }
  return filled;
}

/** One span over all the pieces, or the longest piece if another slot lies between them. */
function nameSpan(pieces: SlotSpan[], all: SlotSpan[]): Span {
  const whole = { from: pieces[0]?.from ?? 0, to: pieces.at(-1)?.to ?? 0 };
  const isBroken = all.some((span) => !pieces.includes(span) && overlaps(span, whole));
  return isBroken ? pieces.reduce((best, each) => (each.to - each.from > best.to - best.from ? each : best)) : whole;
}

/** The tagger tells which slot a quantity is in, but the language's readers know better where it begins and ends. */
function withQuantities(sentence: Sentence, intent: Intent, tagged: SlotSpan[]): SlotSpan[] {
  const found = sentence.quantities.flatMap((quantity): SlotSpan[] => {
    const over = tagged.filter((span) => overlaps(span, quantity));
    // "Seven" is a number to the readers, and a time if the tagger says so.
    const fits = (slot: string): boolean =>
      quantityIn(slot) === quantity.kind || (quantity.kind === 'number' && quantityIn(slot) === 'time');
    const isInName = over.some(({ slot, from, to }) => !quantityIn(slot) && from <= quantity.from && to >= quantity.to);
    const usual = QUANTITY_SLOTS[quantity.kind].find((slot) => intent.slots.includes(slot));
    const isWholeName = over.some(
      ({ from, to }) => from === quantity.from && (to === quantity.to || quantity.kind === 'time'),
    );
    const slot = over.find((span) => fits(span.slot))?.slot ?? (isInName && !isWholeName ? undefined : usual);
    return slot ? [{ slot, from: quantity.from, to: quantity.to }] : [];
  });
  const others = tagged.flatMap((span): SlotSpan[] => {
    const taken = found.filter((quantity) => overlaps(span, quantity));
    if (taken.length > 0 && quantityIn(span.slot)) return [];
    const from = Math.max(span.from, ...taken.filter((each) => each.from <= span.from).map((each) => each.to));
    const to = Math.min(span.to, ...taken.filter((each) => each.from > span.from).map((each) => each.from));
    return from < to ? [{ ...span, from, to }] : [];
  });
  return [...found, ...others].sort((a, b) => a.from - b.from);
}
