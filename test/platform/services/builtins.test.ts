import { expect, test } from 'vitest';
import { helpPhrases, traitsOf } from '../../../platform/services/builtins.ts';
import { HOME } from '../../../src/language/learned-types.ts';
import { RULES } from '../../../src/language/packs.ts';

test("a tool of another server has no traits, even under a built-in tool's name", () => {
  const asked = ['player', 'music', 'local', null].map((service) => traitsOf(service, 'stop_playback').neverAsks);
  expect(asked).toEqual([true, undefined, undefined, undefined]);
});

test('help names the bound services only, in a fixed order', () => {
  expect(helpPhrases('en', (service) => ['news', 'player', 'schedule'].includes(service))).toEqual([
    expect.stringMatching(/^keep time/),
    expect.stringMatching(/^control the sound/),
    'read the news and play podcasts',
  ]);
});

test.for(Object.values(RULES))('each rule of $language names a tool that its service has', ({ rules }) => {
  const named = rules
    .filter(({ service }) => service !== HOME)
    .flatMap(({ service, rules }) => rules.map(({ tool }) => [service, tool]));
  expect(named.filter(([service, tool]) => traitsOf(service, tool).name !== tool)).toEqual([]);
});
