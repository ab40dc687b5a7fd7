export const publishing = {
  newServer: 'New server',
  title: 'Your servers',
  adminAbout: 'One that you publish is in the store for every account.',
  userAbout: 'Only you see these. An admin can publish to the store.',
  empty: 'None yet',
  emptyHint: 'Choose "New server" to describe one.',
  published: 'Published',
  unpublish: 'Unpublish',
  publish: 'Publish',
  edit: 'Edit',
  deleteWarning: 'This cannot be undone.',
  tags: 'Tags, with commas between',
  summary: 'Summary',
  description: 'Description, in HTML',
  logoUrl: 'Logo URL',
  documentUrl: 'Documentation URL',
  shareKeys: 'Subscribers use my keys, without seeing them',
  shareKeysHint: 'Otherwise everyone can read the URL, keys and headers, which pre-fill their form.',
  publishQuestion: (name: string): string => `Publish ${name}?`,
  needsUrl: 'It has no URL yet. Edit it, and give it one.',
  blankOtherwise: 'Otherwise they are erased from it, and each subscriber fills in their own.',
  keyInUrl: 'Its URL seems to hold a key, so the URL is hidden too.',
  sharedConsequence:
    'Every user can then call it with your URL and keys, without seeing them. They can read only this:',
  publicConsequence: 'Every user can then read this:',
  movesSubscribers: (count: number, names: string): string =>
    `This affects ${count} ${count === 1 ? 'subscriber' : 'subscribers'}: ${names}. If it stops working for them, its page tells them of your change.`,
  saveAgain: 'Save again to go ahead.',
  hasSubscribers: (names: string): string =>
    `It cannot be deleted while these users subscribe to it: ${names}. Ask them to unsubscribe. To take your keys from them now, edit it and end the sharing.`,
  unpublishQuestion: (name: string): string => `Unpublish ${name}?`,
  unpublishWarning: 'It leaves the store, so nobody new can subscribe.',
  keepUsing: (names: string): string => `These users go on using it: ${names}.`,
  keepUsingKeys: (names: string): string =>
    `These users go on using it with your keys: ${names}. To stop that, edit it and end the sharing.`,
  youSubscribe: (names: string): string =>
    `You subscribe to it yourself. First open ${names} under Subscribed, and unsubscribe in its Settings.`,
};
