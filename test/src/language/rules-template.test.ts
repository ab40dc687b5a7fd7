import { expect, test } from 'vitest';
import { TemplateCompiler } from '../../../src/language/rules-template.ts';

const PARTS = {
  duration: '<digits> minute[s]',
  digits: /\d+/,
  polite: '[please] [just]',
  sound: ['it', 'the music'],
  loop: 'a <loop>',
};
const compile = (template) => new TemplateCompiler(PARTS).whole(template);

test.for([
  ['(set|start) it', ['set it', 'START it'], ['it', 'set it off', 'reset it']],
  ['[the] big [red] one [now]', ['big one', 'the big red one now'], [' big one', 'big  one', 'bigone', 'big one ']],
  ['timer[s] per[ ]cent', ['timer percent', 'timers per cent'], ['timer s percent']],
  ['[把]音量调(大|小)', ['音量调大', '把音量调小'], ['把 音量调大', '音量调']],
  ['stop <sound>', ['stop it', 'stop the music'], ['the music', 'stop']],
  ['<polite> stop', ['stop', 'just stop', 'please just stop'], ['just please stop']],
  ['(no)+ (a){1,2}', ['no a', 'nonono aa'], [' a', 'no aaa']],
  ['stop !(all)<text>', ['stop it'], ['stop all of it']],
  ['stop &(all)<text>', ['stop all of it'], ['stop it']],
  ['pm2.5 + $1?!', ['pm2.5 + $1?!'], ['pm225 + $1?!']],
])('%s matches its own phrases only', ([template, own, others]) => {
  const pattern = compile(template);
  expect([...own, ...others].filter((phrase) => pattern.test(phrase))).toEqual(own);
});

test.for([
  ['timer for {duration}', 'timer for 5 minutes', [['duration', '5 minutes']]],
  ['volume {level:<digits>}[%]', 'volume 30%', [['level', '30']]],
  ['play {query} [now]', 'play it now', [['query', 'it now']]],
  ['play {query~} [now]', 'play it now', [['query', 'it']]],
  ['play [the] {query}', 'play the end', [['query', 'end']]],
  ['play [the]~ {query}', 'play the end', [['query', 'the end']]],
  [['{first} on', 'put {second}'], 'put it on', [['first', 'put it']]],
  ['(off {text}|{text} off)', 'milk off', [['text', 'milk']]],
])('%s captures the right words of "%s"', ([template, phrase, slots]) => {
  const groups = Object.entries(compile(template).exec(phrase).groups).filter(([, text]) => text !== undefined);
  expect(groups.map(([name, text]) => [name.replace(/\d+$/, ''), text])).toEqual(slots);
});

test.for([
  ['(set|start it', '")" is missing.'],
  ['[a) timer', '"]" is missing.'],
  ['{label:<digits>', '"}" is missing.'],
  ['a] timer', '"]" closes nothing.'],
  ['(set|) it', 'A choice is empty. Put what may be left out in [ ].'],
  ['stop <noise>', 'There is no part <noise>.'],
  ['stop <the noise>', '"<" belongs to no <part> or {slot}.'],
  ['[a] [b]', 'Every word is optional. At least one must be required.'],
  ['<loop>', 'In "a <loop>": <loop> contains itself.'],
])('%s is refused with the reason', ([template, reason]) => {
  expect(() => compile(template)).toThrow(`In "${template}": ${reason}`);
});

test("a compiler's own parts come before those of its outer compiler", () => {
  const compiler = new TemplateCompiler({ sound: 'the bell' }, new TemplateCompiler(PARTS));
  const pattern = compiler.whole('stop <sound> in {duration}');
  const phrases = ['stop the bell in 5 minutes', 'stop it in 5 minutes', 'stop the bell in time'];
  expect(phrases.filter((phrase) => pattern.test(phrase))).toEqual(['stop the bell in 5 minutes']);
});
