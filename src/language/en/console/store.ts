export const store = {
  server: 'Server',
  documentation: 'Its documentation',
  alreadySubscribed: 'You have it already: ',
  subscribe: 'Subscribe',
  testAndSubscribe: 'Test and subscribe',
  about: 'MCP servers that give your agents new tools.',
  search: 'Search the store',
  noMatchesHint: 'Try fewer words, or add a server by its URL.',
  added: 'Added',
  builtIns: {
    'linx-music': { name: 'Music', about: 'Play the library, playlists and radio' },
    'linx-player': { name: 'Player', about: 'Stop, pause, skip, and set the volume' },
    'linx-roles': { name: 'Roles', about: 'Switch to a teacher, a storyteller or any role' },
    'linx-schedule': { name: 'Schedule', about: 'Timers, alarms, reminders, lists and routines' },
    'linx-weather': { name: 'Weather', about: 'Now, the week ahead, and air quality' },
    'linx-news': { name: 'News', about: 'Headlines and podcasts from your feeds' },
    'linx-announcements': { name: 'Announcements', about: 'Say or play something on other speakers' },
    'linx-memory': { name: 'Memory', about: 'Remembers what you tell it to' },
    'linx-calculator': { name: 'Calculator', about: 'Sums and units' },
    'linx-local': { name: 'Local servers', about: 'Your own servers, through the proxy' },
  },
  /** Translations, by id, of what the servers that come with Linxbox say of themselves in English. */
  descriptions: {} as Record<string, string>,
  /** The same for the built-in tools, by name. */
  builtInTools: {} as Record<string, string>,
  /** The tags of the servers that come with Linxbox. */
  tags: { builtIn: 'built-in', smartHome: 'smart home', maps: 'maps', search: 'search', code: 'code', notes: 'notes' },
};
