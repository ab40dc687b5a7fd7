import type { RuleSet } from '../../rules-types.ts';

export const lists: RuleSet = {
  service: 'schedule',
  parts: {
    todos: '[我的]((待办|代办)[事项|清单|列表]|[任务|购物]清单|备忘录)[里|中|上][面]',
    that_item: '(这|那)(项|条|个|件)[事]',
    an_item: '[一](个|条|项)',
    clause: /[^,]+?/,
    show: '(查看|查|看看|看|列出|显示|念|读|说说|告诉我)[一下]',
  },
  rules: [
    {
      tool: 'list_todos',
      says: [
        '<show><todos>',
        '[<show>]<todos>[都][还]有<what>[事[情]]',
        '[我][今天][还]有<what>(<todos>[要做|没做]|事[情](要做|没做))',
        '我的待办[事项|清单|列表]',
      ],
    },
    { tool: 'clear_todos', says: ['清空<todos>'] },
    {
      tool: 'complete_todo',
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
      says: ['{text:<clause>}[<that_item>][已经](做完|完成|办完|搞定)了', '(删除|删掉|划掉){text}'],
      guess: true,
    },
    {
      tool: 'add_todo',
      says: [
        '把{text~}(添加|加入|加|记|写|放)[到|进|在]<todos>',
        '(添加|加|新增|新建|记)[<an_item>]<todos>[:|,| ]{text}',
        '[在|往]<todos>(添加|加上|加|记上|记)[<an_item>][:|,| ]{text}',
        '(添加|加){text}到<todos>',
        '记一下[:|,]{text}',
      ],
    },
    // With no time that the rules can read, it is at least written down.
    {
      tool: 'add_todo',
      args: { not_a_reminder: true },
      says: ['提醒我!(的|干|<anything>(了|的|吗|谁|什么)<end>){text}'],
    },
  ],
};
