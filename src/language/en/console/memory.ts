export const memory = {
  title: 'Memory',
  about: 'What you have asked it to remember. Every agent that has the Memory service knows all of it.',
  none: 'Nothing is remembered',
  noneHint: 'Say "remember that the spare key is in the shed".',
  fact: 'Something to remember',
  remember: 'Remember',
  eraseWarning: 'No agent will know it. Conversations that mention it stay in Activity.',
  eraseAll: 'Erase all',
  eraseAllQuestion: 'Erase everything that is remembered?',
};
