import type { ConsoleText } from '../../en/console/index.ts';

export const lists: ConsoleText['lists'] = {
  none: '还没有清单',
  noneHint: '在这里新建一个，或者说“把牛奶加到购物清单”。',
  newList: '新建清单',
  newItem: '新的一项',
  empty: '这个清单是空的。',
  rename: '重命名',
  clearDone: '移除已勾选的项',
  deleteWarning: '里面的内容也会一起删除。',
};
