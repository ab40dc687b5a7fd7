import type { RuleSet } from '../../rules-types.ts';

export const lists: RuleSet = {
  service: 'schedule',
  parts: {
    list_name: /(?!播放|我|哪|什么)[^,的到在从往进入加看]{2,4}?/,
    todos:
      '[我的]({list:待办|代办|备忘录}[事项|清单|列表]|[{list:<list_name>}]~清单|{list:购物}(单|列表))[里|中|上][面]',
    that_item: '(这|那)(项|条|个|件)[事]',
    an_item: '[一](个|条|项)',
    clause: /[^,]+?/,
    show: '(查看|查|看看|看|列出|显示|念|读|说说|告诉我)[一下]',
  },
  rules: [
    { tool: 'list_lists', says: ['[我][都]有(哪些|几个|什么)清单'] },
    { tool: 'add_list', says: ['(新建|创建|建)[[一]个][新的][{list:<list_name>}]清单'] },
    {
      tool: 'remove_list',
      says: ['(删除|删掉)[我的]{list:<list_name>}清单', '把[我的]{list:<list_name>}清单(删除|删掉|删了)'],
    },
    {
      tool: 'list_todos',
      says: [
        '<show><todos>',
        '[<show>]<todos>[都][还]有<what>[事[情]]',
        '[我][今天][还]有<what>(<todos>[要做|没做]|事[情](要做|没做))',
        '我的待办[事项|清单|列表]',
      ],
    },
    { tool: 'clear_todos', says: ['清空<todos>', '[把]<todos>清空'] },
    {
      tool: 'complete_todo',
      args: { split: true },
      says: [
        '[把]{text~}从<todos>(删除|删掉|删|移除|去掉|划掉)[了]',
        '(删除|删掉|划掉|移除|完成)<todos>[的][:|,]{text}',
        '[把][<todos>[的]]{text:<clause>}[<that_item>][,][可以](标[记][为|成][已]完成|划掉|勾掉)[了]',
        '从<todos>(删除|删掉|移除|去掉|划掉){text}',
        '把<todos>[的]{text~}(删除|删掉|删|去掉)[了]',
      ],
    },
    {
      tool: 'complete_todo',
      args: { split: true },
      says: ['{text:<clause>}[<that_item>][已经](做完|完成|办完|搞定)了', '(删除|删掉|划掉){text}'],
      guess: true,
    },
    {
      tool: 'add_todo',
      args: { split: true },
      says: [
        '把{text~}(添加|加入|加|记|写|放)[到|进|在]<todos>',
        '(添加|加|新增|新建|记)[<an_item>]<todos>[:|,| ]{text}',
        '[在|往]<todos>[再](添加|加上|加|记上|记)[<an_item>][:|,| ]{text}',
        '(添加|加){text}到<todos>',
        '记一下[:|,]{text}',
      ],
    },
    // With no time that can be read, it is at least written down.
    {
      tool: 'add_todo',
      args: { not_a_reminder: true },
      says: ['提醒我!(的|干|<anything>(了|的|吗|谁|什么)<end>){text}'],
      lastResort: true,
    },
  ],
};
