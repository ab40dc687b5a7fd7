import type { RuleSet } from '../../rules-types.ts';

export const announcements: RuleSet = {
  service: 'announcements',
  parts: {
    device: '音箱|音响|喇叭|设备',
    everywhere: '((<all>|每个)[的](<device>|房间|人)|全屋|全家[人]|大家|家里人)[上|里][都]',
    room_name: /[^,的]{2,8}?/,
    room: '!(<all>|每个|我){speaker:<room_name>}[[的](<device>|人)][上|里]',
    to: '在|向|对|给|跟|用|让',
    say: '(广播|播报|通知|喊话|喊|说)[一下|一声|一句]',
    message: '[,|:][说][,|:]{text}',
    room_and_message: /.{4,}/,
    quiet: '(勿扰|免打扰|请勿打扰)[模式]',
    what_plays: '<this>|<music>|播客|<radio>|节目',
    move_to: '(转|移|挪|搬|转移|切换|切|换|放)到',
    here: '这(里|儿|边|个(<device>|房间))',
    play_on: '[来|去][继续|接着][播放|放|播|听]',
    a_podcast: ['播客{name}', '{name~}[的](播客|最新[一](期|集))'],
    play_something: '(<play>|来)([<some>]<music>|[<some>]{query~}[的<music>])',
  },
  rules: [
    {
      tool: 'set_do_not_disturb',
      args: { on: true },
      says: ['[开启|打开|进入|设置|开]<quiet>[{duration}]', '[{duration}[之]内](别|不要)打扰[我]'],
    },
    {
      tool: 'set_do_not_disturb',
      args: { on: false },
      says: ['(关闭|关掉|取消|退出|解除|关)<quiet>', '[把]<quiet>关[掉|闭][了]'],
    },
    { tool: 'list_speakers', says: ['<list><device>'] },
    {
      tool: 'announce',
      says: ['[<to>]<everywhere><say><message>', '(告诉|通知|广播给|叫)[一下]<everywhere><message>'],
    },
    // Nothing separates a room from the words after it, so the speakers' own names decide.
    {
      tool: 'announce',
      says: ['<to><room><say><message>', '(告诉|通知|广播到|广播给)[一下]!(我){addressed:<room_and_message>}'],
      guess: true,
    },
    { tool: 'announce', says: ['广播[一下|一声]!(到|给|里|是|的|电台|体操|剧)[,|:]{text:<character><text>}'] },
    { tool: 'stop_on_speaker', says: ['(停止|关掉)<everywhere>[的](<music>|播放)', '<everywhere>停止[播放]'] },
    { tool: 'stop_on_speaker', says: ['(停止|关掉)<room>的(<music>|播放)', '<room>停止播放'], guess: true },
    {
      tool: 'stop_on_speaker',
      args: { here: true },
      says: ['[只]<here>(别放了|停止播放)', '[只](停止|关掉)<here>的<music>', '退出(分组|同步播放)'],
    },
    {
      tool: 'move_playback',
      says: ['[把]<what_plays><move_to><everywhere><play_on>', '[在|让]<everywhere>[一起|同时|同步](<play>)<this>'],
    },
    {
      tool: 'move_playback',
      args: { here: true },
      says: ['[把][{from:<room_name>}的]<what_plays><move_to><here><play_on>'],
    },
    { tool: 'move_playback', args: { keep: true }, says: ['[在|让]<room>也[一起](<play>)[<this>]'] },
    {
      tool: 'move_playback',
      says: [
        '[把]<what_plays>[从{from:<room_name>}](转|移|挪|搬|转移)到<room><play_on>',
        '[把]<what_plays><move_to><room>[继续|接着](播放|放|播|听)',
        '(转|换)到<room>(继续|接着)(播放|放|播|听)',
      ],
      unless: '<here>|歌单|收藏|队列|列表',
    },
    {
      tool: 'play_podcast_on_speaker',
      says: ['[在|用|让](<everywhere>|<room>)[一起|同时|同步]<play><a_podcast>'],
      guess: true,
    },
    { tool: 'play_on_speaker', says: ['[在|用|让|给]<everywhere>[一起|同时|同步]<play_something>'] },
    { tool: 'play_on_speaker', says: ['[在|用|让|给]<room><play_something>'], guess: true },
  ],
};
