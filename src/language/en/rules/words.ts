import type { Parts } from '../../rules-template.ts';

/** The parts that the rules of several services use. */
export const WORDS: Parts = {
  word: /[^ ]+/,
  one_or_two_words: '<word> [<word>]',
  url: /https?:\/\/\S+/,
  song: 'song|track|one|tune',
  this: 'it|(this|that) [<song>]|the [current] <song>',
  play: 'play [me|us]|put on|listen to|hear|start playing',
  music: 'music|songs|tracks|tunes',
  any_music: [
    '[some|any|the|my|all [my|the]|random|some random] <music>',
    'a[n] [random] <song>',
    'something|anything|everything|my library',
  ],
  a_bit: 'a (little bit|little|bit|touch|notch|tad)',
  list: '(list|show [me]|what are|tell me|read [me|out]) [all [of]]',
  do_i_have: [
    'do (i|you|we) (have|know) [saved]',
    'have (i|you|we) (got|saved)',
    "(i've|i have) [got]",
    'are (there|available|saved)',
    'can (i|you) (play|do|be|listen to|choose from)',
  ],
  go_on_with: [
    '(resume|continue|carry on|go on|keep) [with|playing|reading|listening to]',
    '(go|get) back to|pick up|un[-]pause',
  ],
  left_off: '[from] where (you|we|i|it) (left off|stopped|was|were)',
  go_to: '<play>|(go|skip|jump|move|switch) [on|back] to|skip',
  episode_number: '[number] {episode:<number_word>([( |-)]<number_word>){0,3}}',
  what_is: "what's|whats|what is",
  ask: ["<what_is>|how's|hows|how is|what will|how will", 'tell me|give me|get [me]|check|show me|read [me]'],
};
