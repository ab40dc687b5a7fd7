export const news = {
  help: 'read the news and play podcasts',
  headlines: (name: string, titles: string[]): string =>
    `From ${name}: ${titles.map((title) => title.replace(/(?<![.!?。])$/, '.')).join(' ')}`,
  episode: (name: string, title: string): string => `Here is ${name}: ${title}`,
  feeds: (names: string[]): string => `Your feeds: ${names.join('; ')}.`,
  none: 'You have no feeds yet. Say "add feed", a name and its URL.',
  noPodcast: 'None of your feeds is a podcast.',
  noneBegun: 'You have not begun a podcast. Say "play" and its name.',
  noFeed: (name: string): string => `You have no feed called ${name}.`,
  noTopic: (topic: string): string => `None of your headlines is about ${topic}.`,
  noEpisode: (name: string): string => `${name} has no episodes.`,
  failed: (names: string[]): string => `Sorry, I could not read ${new Intl.ListFormat('en').format(names)}.`,
  taken: 'You already have a feed of that name.',
  full: 'You have as many feeds as an account may have. Remove one first.',
  busy: 'Too many of your feeds are being fetched. Try again later.',
  added: (name: string): string => `I added ${name}.`,
  removed: (name: string): string => `I removed ${name}.`,
};
