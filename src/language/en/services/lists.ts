export const lists = {
  wontRing: ' I did not catch a time, so it will not ring.',
  todoAdded: (text: string): string => `I put "${text}" on your list.`,
  todoDone: (text: string): string => `I took "${text}" off your list.`,
  noTodo: (text: string): string => `"${text}" is not on your list.`,
  todos: (texts: string[]): string => (texts.length > 0 ? `On your list: ${texts.join('; ')}.` : 'Your list is empty.'),
  todosFull: 'Your list is full. Take something off first.',
};
