export const memory = {
  help: 'remember things ("remember that the spare key is in the shed")',
  added: (text: string): string => `I will remember: ${sentence(text)}`,
  recalled: (texts: string[], more: number): string =>
    `You told me: ${texts.map(sentence).join(' ')}${more > 0 ? ` The console has ${more} more.` : ''}`,
  removed: (text: string): string => `I have forgotten: ${sentence(text)}`,
  which: (texts: string[]): string => `I remember several. ${texts.map(sentence).join(' ')} Which shall I forget?`,
  unknown: (query: string): string => `I remember nothing about ${query}.`,
  empty: 'You have not asked me to remember anything.',
  cleared: 'I have forgotten everything.',
  full: (limit: number): string => `I can remember only ${limit} things. Have me forget some first.`,
};

function sentence(text: string): string {
  return /[.!?。！？]$/.test(text) ? text : `${text}.`;
}
