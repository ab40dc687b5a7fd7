// Trains each language's classifier and tagger on its examples. The same examples always give the same file.
import { writeFileSync } from 'node:fs';
import { SentenceParser } from '../../platform/conversation/understanding/sentence.ts';
import { LANGUAGES } from '../../src/language/languages.ts';
import type { Learned } from '../../src/language/learned-types.ts';
import { RULES } from '../../src/language/packs.ts';
import { trainClassifier } from './classifier.ts';
import { readExamples } from './examples.ts';
import { carriersOf, samplesOf, seededRandom } from './samples.ts';
import { trainTagger } from './tagger.ts';

const named = LANGUAGES.filter((language) => process.argv.includes(language));
for (const language of named.length > 0 ? named : LANGUAGES) {
  const folder = `src/language/${language}`;
  const { intents, examples, source } = readExamples(`${folder}/examples`);
  const random = seededRandom();
  const samples = samplesOf(
    examples,
    RULES[language].dialogue.emptyOpenings,
    new SentenceParser(RULES[language]),
    random,
  );
  const tags = ['', ...new Set(intents.flatMap(({ slots }) => slots))];
  const learned: Learned = {
    source,
    intents,
    tags,
    carriers: carriersOf(samples).join(' '),
    classifier: trainClassifier(samples, intents, random),
    tagger: trainTagger(samples, tags, random),
  };
  const text = `${JSON.stringify(learned)}\n`;
  writeFileSync(`${folder}/learned.json`, text);
  const size = Math.round(Buffer.byteLength(text) / 1024);
  console.log(`${folder}/learned.json: ${intents.length} intents from ${examples.length} sentences, ${size} KiB`);
}
