import type { RuleSet } from '../../rules-types.ts';

export const memory: RuleSet = {
  service: 'memory',
  parts: {
    i_told: '我[之前|以前|刚才|上次]((跟|和|对|给)你(说|讲|提)[过]|告诉[过]你|(让|叫)你记[住|着][过|了]|说过)',
    forget: '忘掉|忘记|忘了',
    matter: '[的][事情|事儿|事|内容|记忆]',
  },
  rules: [
    {
      tool: 'add_memory',
      says: ['[你][要|帮我|给我|替我](记住|记着|记好)[了|啊][:|,| ]{text}'],
      unless: '(这|那)(首|个电台|个广播)|提醒我|叫我起|(吗|没|没有)<end>',
    },
    {
      tool: 'search_memories',
      says: [
        '<i_told>[的][关于|有关]{query~}[的](<what>[事[情]]|是<what>|在哪[里|儿])[来着]',
        '[关于{query~}[,]]<i_told>[些]<what>[事[情]]',
        '[关于{query~}[,]]你[都|还](记得|记住了|记了)[些]<what>[事[情]]',
      ],
      chatty: true,
    },
    {
      tool: 'search_memories',
      says: [
        '[你][还]记[不记]得{query~}[[放|停]在哪[里|儿]|是(<what>|多少|哪天|几号)]<matter>[吗|不]',
        '[我[的|把]]{query~}((放|停)[在]|在)哪[里|儿][了][来着]',
        '[我][的]{query~}是(<what>|多少|哪天|几号|什么时候)[来着]',
      ],
      guess: true,
    },
    {
      tool: 'clear_memories',
      says: [
        '<forget>[<i_told>的](<all>|一切)<matter>',
        '(清空|清除|删除|删掉)[你的|我的][<all>][的]记忆',
        '把[<all>][的]记忆[都](清空|删掉|删了)',
      ],
    },
    {
      tool: 'remove_memory',
      says: ['<forget>(<i_told>的[关于]|关于){query~}<matter>', '(删除|删掉)关于{query~}的记忆'],
    },
    { tool: 'remove_memory', says: ['忘掉{query~}<matter>', '把{query~}<matter>(忘掉|忘了)[吧]'], guess: true },
  ],
};
