import type { RuleSet } from '../../rules-types.ts';

export const lists: RuleSet = {
  service: 'schedule',
  parts: {
    todo: 'to[ |-]do',
    list_name: '!((my|the|our|a|this|that|play|up|of|off|on|from)<edge>)<word> [!(play )<word>]~',
    named_list: '[my|the|our] {list:<list_name>} list',
    todos: ['[my|the|our] ({list:<todo>s|<todo>|tasks}|list)', '<named_list>'],
    cross: 'cross|check|tick|scratch|strike',
  },
  rules: [
    { tool: 'list_lists', says: ['(<list>|read|check) (my|the|our) lists', '(what|which) lists <do_i_have>'] },
    {
      tool: 'list_todos',
      says: [
        "(<list>|check|<what_is> (on|in)|what's left on|what do i have on|[is there] anything on) <todos> [today]",
        'what [tasks|<todo>s|else] do i (have|need) (left|to do|left to do) [today]',
        'what (tasks|<todo>s) do i have',
      ],
    },
    { tool: 'list_todos', args: { list: 'shopping' }, says: ['what do (i|we) need to (buy|get)'] },
    { tool: 'clear_todos', says: ['(clear|empty|wipe) <todos>', 'delete [my|the] (list|{list:<todo>s|tasks})'] },
    { tool: 'remove_list', says: ['(delete|remove) (my|the|our) {list:<list_name>} list'], unless: ' (from|off) ' },
    {
      tool: 'add_list',
      says: [
        '(create|make|start) a [new] [{list:!(new )<list_name>}] list',
        '(create|make|start) a [new] list (called|named) {list}',
      ],
    },
    {
      tool: 'complete_todo',
      args: { split: true },
      says: [
        '(remove|delete|take|<cross>) [off|out] {text~} (from|off|off of|on) <todos>',
        'mark {text~} [as] (done|complete|completed|finished) [on <todos>]',
        ['<cross> (off|out) !(<anything> list<end>){text}', '<cross> {text} off'],
      ],
      unless: '<start>check out',
    },
    {
      tool: 'complete_todo',
      says: ["[i'm|i am] done with {text}", '{text} is (done|finished)', '(complete|finish) {text}'],
      guess: true,
    },
    { tool: 'add_todo', says: ['(add|put) (something|an item) (to|on) <todos>'] },
    {
      tool: 'add_todo',
      args: { split: true },
      says: [
        '(add|put|write|stick) !((this|that|it|something) ){text} (to|on|onto|in) <todos>',
        '(add [a[n]]|new|create a[n]) ((<todo>|task) [item])[:|,] [to] !(list){text}',
        'add to <todos>[:|,] {text}',
      ],
    },
    // With no time that can be read, it is at least written down.
    { tool: 'add_todo', args: { not_a_reminder: true }, says: ['remind me to {text}'], lastResort: true },
  ],
};
