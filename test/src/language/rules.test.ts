import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULES } from '../../../src/language/packs.ts';

const MAX_LENGTH = 120;
const isLong = (text) => text.length > MAX_LENGTH;

test.for(Object.values(RULES))('no template or part of $language is long', (grammar) => {
  const { opening, filler, closing, aside, answers } = grammar;
  const rules = grammar.rules.flatMap((set) => set.rules);
  const parts = [grammar, ...grammar.rules, ...rules].flatMap(({ parts = {} }) => Object.values(parts));
  const templates = [opening, filler, closing, aside, Object.values(answers), parts, rules.map(({ says }) => says)];
  expect(templates.flat(3).map(String).filter(isLong)).toEqual([]);
});

// The formatter breaks no literal, so this finds long regular expressions in the readers of numbers and times too.
test.for(Object.keys(RULES))('no line in the rules of %s is long', (language) => {
  const folder = new URL(`../../../src/language/${language}/rules/`, import.meta.url);
  const lines = readdirSync(folder).flatMap((file) => readFileSync(new URL(file, folder), 'utf8').split('\n'));
  expect(lines.filter(isLong)).toEqual([]);
});
