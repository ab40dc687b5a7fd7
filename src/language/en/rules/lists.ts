import type { RuleSet } from '../../rules-types.ts';

export const lists: RuleSet = {
  service: 'schedule',
  parts: {
    todo: 'to[ |-]do',
    todos: '[my|the|our] ((<todo>|task|shopping) list|<todo>s|<todo>|tasks|list)',
  },
  rules: [
    {
      tool: 'list_todos',
      says: [
        "(<list>|check|<what_is> on|what's left on|what do i have on|[is there] anything on) <todos> [today]",
        'what [tasks|<todo>s|else] do i (have|need) (left|to do|left to do) [today]',
        'what (tasks|<todo>s) do i have',
      ],
    },
    { tool: 'clear_todos', says: ['(clear|empty|delete) <todos>'] },
    {
      tool: 'complete_todo',
      says: [
        '(remove|delete|take|cross|check|tick|scratch|strike) [off] {text~} (from|off|off of|on) <todos>',
        'mark {text~} [as] (done|complete|completed|finished) [on <todos>]',
        '(cross|check|tick) (off {text}|{text} off)',
      ],
    },
    {
      tool: 'complete_todo',
      says: ["[i'm|i am] done with {text}", '{text} is (done|finished)', '(complete|finish) {text}'],
      guess: true,
    },
    {
      tool: 'add_todo',
      says: [
        '(add|put|write|stick) {text} (to|on|onto|in) <todos>',
        '(add [a[n]]|new|create a[n]) ((<todo>|task) [item])[:|,] [to] {text}',
        'add to <todos>[:|,] {text}',
      ],
    },
    // With no time that the rules can read, it is at least written down.
    { tool: 'add_todo', args: { not_a_reminder: true }, says: ['remind me to {text}'] },
  ],
};
