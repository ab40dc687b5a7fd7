export const lists = {
  none: 'No lists yet',
  noneHint: 'Make one here, or say "add milk to my shopping list".',
  newList: 'New list',
  newItem: 'New item',
  empty: 'Nothing is on this list.',
  rename: 'Rename',
  clearDone: 'Remove the ticked items',
  deleteWarning: 'Its items are deleted too.',
};
