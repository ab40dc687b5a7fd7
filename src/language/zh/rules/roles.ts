import type { RuleSet } from '../../rules-types.ts';

export const roles: RuleSet = {
  service: 'roles',
  parts: {
    change: '切换|换|变|改|设置',
    restore: '恢复|还原|重置|退出|取消|切[换](回|到)|换回|回到|变回',
    short_name: /[^,]{0,6}/,
  },
  rules: [
    {
      tool: 'reset_role',
      says: [
        '<restore>[默认|原来|正常|原本|普通][的](角色[扮演]|人设|样子|模式|你)',
        '恢复(默认|正常|原样)',
        '(做|变)回[你]自己',
        '(变|换)回来',
        '(别|不要|不用)[再](扮演|演|当|装)<short_name>了',
        '停止[角色]扮演',
      ],
    },
    {
      tool: 'list_roles',
      says: [
        '<list>(角色|人设)[<to_choose>]',
        '角色列表',
        '[你][都](能|会|可以)(扮演|演|切换|变成)(什么|谁|哪些)[角色|人设]',
      ],
    },
    {
      tool: 'switch_role',
      says: [
        '(<change>角色|[把]角色<change>)[为|成|到|:]{role}',
        '<change>(为|成|到){role~}[的](角色|模式)',
        '[你][来](扮演|假装[你]是|假扮){role}',
        '用{role}的(口吻|语气|身份)[跟我|和我](说话|聊天)',
        '(你现在是|从现在(开始|起)[,]你[就](是|当|做))!(<anything>(什么|谁|不是|吗)){role}',
      ],
    },
    {
      tool: 'switch_role',
      args: { preset_only: true },
      says: ['(<change>(为|成|到)|[你][来](当|做)|你是){role}'],
      guess: true,
    },
  ],
};
