import type { RuleSet } from '../../rules-types.ts';

/** For playing something by its name. Each rule says what `<verb>` is. */
const REQUESTS = [
  '<verb>{artist}的专辑{album}',
  '<verb>专辑{album}',
  '<verb>{album~}[这张]专辑',
  '<verb>[<some>][歌手]{artist~}[唱]的[<music>]',
  '<verb>{query}',
  '<verb>[<some>][歌曲|歌手|音乐]{query~}[[的]<music>|这首歌]',
];

export const music: RuleSet = {
  service: 'music',
  parts: {
    shuffle: '随机(播放|放)',
    favourites: '[我[的]](收藏[夹|过][列表|歌单][[里]的[<music>]]|[最](喜欢|爱)[的]<music>|喜欢)',
    book: '有声(书|小说|读物)',
    playlist: '歌单|播放列表',
    playlist_then_name: '[我的]<playlist>{name~}',
    name_then_playlist: '[我[的]][那个][叫]{name~}[的][<that>]<playlist>[里的歌]',
    open: '(<play>|打开|来|换到|换成|切[换]到)[<some>]',
    in_library: '[在](曲库|音乐库|你那[儿])[里]',
    search: '搜索|查找|搜[搜]|找[找]|查[查]|有没有|有&(<anything>吗<end>)',
    find: '[(查|看)[看][一下]][<in_library>]<search>[一下|下|看][有没有]',
    the_song: '[把]<this>|把{query~}',
    add_to: '(添加|加入|加)[到|进|入]|(放|存|保存|收藏)(到|进|入)',
    remove: '(删除|删掉|删|移除|移出|去掉)[了]',
    inside: '[里|中][面]',
  },
  rules: [
    {
      tool: 'play_music',
      says: [
        '[开始]播放|<shuffle>',
        '[随便|随机](<play>|来|唱)[<some>][好听的]<music>[听]',
        '随便(<play>|来)[<some>[什么]]',
      ],
    },
    { tool: 'rescan_music', says: ['(重新扫描|扫描|刷新|更新)[一下](音乐[库]|曲库|歌曲)', '重新扫描'] },
    { tool: 'play_sound', says: ['[<play>|来|打开][<some>]{sound:(白|粉[红]|棕)[色]噪(音|声)}'] },
    { tool: 'add_to_queue', says: ['[把]{query~}<add_to>[播放]队列[里|中]', '(添加|加){query~}到[播放]队列'] },
    {
      tool: 'add_to_queue',
      args: { next: true },
      says: ['下一首[播]放{query}', '(这首|放)完[了|再|以后|之后][播]放{query}'],
    },
    { tool: 'play_favourites', says: ['(<play>|来|打开)[<some>]<favourites>'] },
    { tool: 'play_favourites', args: { shuffle: true }, says: ['<shuffle><favourites>'] },
    {
      tool: 'remove_favourite',
      says: [
        '取消收藏[<this>|{query}]',
        ['[<the_song>]从<favourites><inside><remove>', '从<favourites><inside><remove>(<this>|{query})'],
        '[把]<this>(取消收藏|移出收藏|(不|别)[要]收藏了)',
        '(不|不要|别)收藏<this>了',
        '取消<this>的收藏',
      ],
    },
    {
      tool: 'add_favourite',
      unless: '(这个|当前[的])<radio>',
      says: [
        '收藏[一下][<this>|!(夹|的){query}]',
        '[我][很]喜欢这[一]首[<music>]',
        [
          '[<the_song>]<add_to><favourites>[里|中]',
          '[把]<this>[[很]好听[,]]收藏[起来|了]',
          '[给<this>](点[个]赞|点[个]红心|加[个]收藏)',
        ],
      ],
    },
    {
      tool: 'list_playlists',
      says: ['<list><playlist>[<to_choose>]', '[(查|看)[看]]我的<playlist>[[都]有<what>]', '歌单列表'],
    },
    {
      tool: 'add_to_playlist',
      says: ['[<the_song>]<add_to><playlist_then_name><inside>', '[<the_song>]<add_to><name_then_playlist><inside>'],
    },
    {
      tool: 'remove_from_playlist',
      says: [
        '把(<this>|{query})从<playlist_then_name>[里|中](删除|删掉|移除|去掉)',
        '把(<this>|{query})从<name_then_playlist>[里|中](删除|删掉|移除|去掉)',
      ],
    },
    { tool: 'delete_playlist', says: ['(删除|删掉)<playlist_then_name>', '(删除|删掉)<name_then_playlist>'] },
    { tool: 'play_playlist', says: ['<open><playlist_then_name>', '<open><name_then_playlist>'] },
    {
      tool: 'play_playlist',
      args: { shuffle: true },
      says: ['<shuffle><playlist_then_name>', '<shuffle><name_then_playlist>'],
    },
    { tool: 'save_radio', says: ['(保存|添加)<radio>{name~}[( |,)+]{url}'] },
    {
      tool: 'list_radios',
      says: ['<list>[广播]<radio>[<to_choose>]', '我的电台[[都]有哪些]', '[列出|查看|看[看]|报|念]电台列表'],
    },
    { tool: 'delete_radio', says: ['(删除|删掉)<radio>{name}'] },
    { tool: 'save_radio', says: ['(保存|收藏|记住)(这个|当前[的])<radio>', '把这个<radio>(保存|收藏|存)[下来|起来]'] },
    { tool: 'play_audiobook', says: ['(<go_on_with>|继续|<play>[我的])<book>[{name}]', '(继续|接着)听书'] },
    { tool: 'play_audiobook', says: ['<go_on_with>', '[<go_to>]<episode_number>'], guess: true },
    { tool: 'play_audiobook', args: { step: 'next' }, says: ['[<go_to>]下[一](章|集|回)'] },
    { tool: 'play_audiobook', args: { step: 'previous' }, says: ['[<go_to>](上|前)[一](章|集|回)'] },
    {
      tool: 'play_music',
      says: ['<go_on_with>!(<music>|<this>|播客|<book>|刚才|了<end>){query:<character><text>}'],
      guess: true,
    },
    // A name that the user saved beats a song that happens to match.
    { tool: 'play_radio', says: ['[[把]<radio>](<play>|打开|(调|切|换)[换](到|成))[一下]{name}'], guess: true },
    { tool: 'play_playlist', says: ['<play>{name}'], guess: true },
    { tool: 'play_radio', says: ['(<play>|打开)<radio>[{name}]', '(<play>|打开){name}<radio>'] },
    { tool: 'search_music', says: ['(搜索|查找|搜|找)[一下]歌曲{query}', '<find>{artist}的<music>[吗]'] },
    { tool: 'search_music', says: ['<find>{query~}[这首歌][吗]'], guess: true },
    { tool: 'play_music', args: { shuffle: true }, says: REQUESTS, parts: { verb: '<shuffle>' } },
    { tool: 'play_music', says: REQUESTS, parts: { verb: '播放|(<play>|来|唱)<some>|[我](想|要)听' } },
    // 放 and 听 begin many other phrases, so alone they are only a guess.
    { tool: 'play_music', says: REQUESTS, parts: { verb: '<play>&(<character><character>)' }, guess: true },
  ],
};
