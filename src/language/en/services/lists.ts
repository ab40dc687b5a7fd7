const listed = (texts: string[]): string => new Intl.ListFormat('en').format(texts.map((text) => `"${text}"`));

export const lists = {
  /** The names of the lists that every home has. A new one gets the first. */
  names: {
    todo: ['To-do', 'todo', 'to-dos', 'todos', 'task', 'tasks', 'things to do', 'jobs'],
    shopping: ['Shopping', 'grocery', 'groceries', 'things to buy', 'supermarket'],
  },
  /** Matches the words around a list's name that are no part of it. */
  listWords: /^(my|our|the) | lists?$/gi,
  /** Matches what stands between two items. Some foods have an "and" of their own. */
  between: /\s*,\s*(?:and )?|(?<!\bhalf) and (?!chips\b|vinegar\b)(?<!\b(?:mac|macaroni|sweet) and )/i,
  oneWord: /^\w+$/,
  article: /^(some|an?|the) /i,
  named: (name: string): string => (name ? `your ${name} list` : 'your list'),
  wontRing: ' I did not catch a time, so it will not ring. When shall I remind you?',
  added: (texts: string[], list: string): string => `I put ${listed(texts)} on ${list}.`,
  done: (texts: string[], list: string): string => `I took ${listed(texts)} off ${list}.`,
  noTodo: (text: string, list: string): string => `"${text}" is not on ${list}.`,
  todos: (list: string, texts: string[]): string =>
    texts.length > 0 ? `On ${list}: ${texts.join('; ')}.` : `${list.replace('y', 'Y')} is empty.`,
  lists: (all: { name: string; items: number }[]): string =>
    all.length > 0
      ? `You have ${all.map(({ name, items }) => `${name}, with ${items} on it`).join('; ')}.`
      : 'You have no lists yet.',
  itemOn: (text: string, list: string): string => `${text} on ${list}`,
  which: (some: string[]): string => `Which one: ${new Intl.ListFormat('en', { type: 'disjunction' }).format(some)}?`,
  addWhat: 'What shall I add?',
  removeWhat: 'What shall I take off?',
  callWhat: 'What shall I call it?',
  made: (list: string): string => `I started ${list}.`,
  exists: (list: string): string => `You already have ${list}.`,
  removed: (list: string): string => `I deleted ${list}.`,
  noList: (name: string): string => `You have no list called ${name}.`,
  full: 'Your lists are full. Take something off first.',
};
