import type { RuleSet } from '../../rules-types.ts';

export const news: RuleSet = {
  service: 'news',
  parts: {
    news: '新闻[头条]|头条[新闻]|资讯',
    tell_me: '(<play>|播报|念|读|说说|讲讲|来|看看)[<some>]',
    latest: '[今天|今日|最新|最近][的]',
    any_latest: '<latest>[有<what>]<latest>',
    episode: '[一](期|集)',
    newest: '(最新|最近|新)[的][<episode>][的]',
    newest_episode: '[ ][的]<newest>[节目]',
    play_one: '(<play>|来)[<some>|<episode>]',
    feed: '订阅源|订阅|播客',
    feed_name: /.{2,20}?/,
  },
  rules: [
    { tool: 'list_feeds', says: ['<list><feed>'] },
    { tool: 'add_feed', says: ['(添加|保存|订阅)<feed>{name~}[( |,)+]{url}'] },
    { tool: 'remove_feed', says: ['(删除|删掉|取消)<feed>{name}'] },
    { tool: 'get_headlines', says: ['[<tell_me>]<any_latest><news>[吗|是什么]'] },
    {
      tool: 'get_headlines',
      says: ['[<tell_me>]<latest>[ ]{name:<feed_name>}[ ][上]<any_latest>(<news>|新文章|文章|[新]消息)[吗]'],
      guess: true,
    },
    {
      tool: 'play_podcast',
      args: { resume: true },
      says: [
        '(<go_on_with>|继续[我的|刚才的]|恢复)播客[{name}]',
        '<go_on_with>!(我的|刚才的|上次的|昨天的){name~}[的]播客',
      ],
    },
    { tool: 'play_podcast', args: { resume: true }, says: ['<go_on_with>[节目]', '<go_on_with>{name}'], guess: true },
    { tool: 'play_podcast', args: { step: 'next' }, says: ['[<go_to>]下[一](期|集)[播客|节目]'] },
    { tool: 'play_podcast', args: { step: 'previous' }, says: ['[<go_to>](上|前)[一](期|集)[播客|节目]'] },
    { tool: 'play_podcast', args: { step: 'next' }, says: ['<play>{name~}[的]下[一](期|集)'], guess: true },
    { tool: 'play_podcast', args: { step: 'previous' }, says: ['<play>{name~}[的]上[一](期|集)'], guess: true },
    {
      tool: 'play_podcast',
      says: [['[<go_to>]<episode_number>', '(播放|收听|放|听)[播客]{name~}[的]<episode_number>']],
      guess: true,
    },
    {
      tool: 'play_podcast',
      unless: '第<number><episode_word>|(上|下)[一](期|集)',
      says: [
        '<play_one>[我的][<newest>]播客[[的]<newest>]',
        '<play_one>[<newest>]播客[ ]{name~}[<newest_episode>]',
        '(<play>|来)[<some>][<newest>][ ]{name~}[ ][的][<newest>]播客',
      ],
    },
    { tool: 'play_podcast', says: ['<play_one>[<newest>][ ]{name~}[<newest_episode>]'], guess: true },
  ],
};
