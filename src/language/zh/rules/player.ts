import type { RuleSet } from '../../rules-types.ts';

/** For turning the volume up or down. The two rules say what `<amount>`, `<wanted>` and the other words are. */
const VOLUME_CHANGES = [
  '[把]<volume>[<more>]<change>[<by>]',
  '[<more>]<change>[<a_bit>]<volume>[<by>]',
  '[<more>][调|开|放|关]<wanted>(声[<a_bit>]|<a_bit>[声][音])',
  '[<more>]调<wanted>',
  '<volume>(太|有点[儿])<unwanted>[了]',
  '[<volume>]<complaint>',
];

/** For setting the volume. Each rule says what `<target>` is. */
const VOLUME_TARGETS = [
  '[把]<volume>[<adjust>][到|为|成|至|在]<target>',
  '(设置|设定|调整|调节|调)<volume>[到|为|成|至]<target>',
];

export const player: RuleSet = {
  service: 'player',
  parts: {
    sound: '<this>|<music>|<radio>|播放',
    volume: '音量|声音|音乐[声]',
    a_bit: '[一]点[点][儿]|[一]些',
    a_while: '[一]会[儿]',
    one_song: '[一](首|曲|个)[<music>]',
    more: '(再|稍微|稍稍)+',
    by: '<a_bit>|[百分之]<amount>[%|格|个|点]',
    change: '[调|开|放|关|变|弄|整]<wanted>[声]|<verb>',
    adjust: '(调|开|设|改|降|升|加|减|放)[整|置|节|定|大|小|高|低]',
    how_much: '[是|有|开到|开[的]|调到][了](多少|多大|几|百分之几|百分之多少)[格|级][了]',
    go_back: '[再|重]<play>[一遍]|(切|换|退|倒|跳|放)[换][回][到]|回[到]|返回[到]',
    being_played: '[告诉我][当前|正在|在][在](播放|放|播|唱|听)[着][的][<this>|<music>]',
    speed_word: '[播放]速度|语速|倍速',
    sleep_timer: '睡眠定时[器]|定时(关闭|停止|关机)',
    turn_off: '(停止|停|关掉|关闭|关|暂停)[播放][<sound>]|[把]<sound>(关[掉]|停[掉])[了]',
    which_song: '什么|啥|哪[一]首',
  },
  rules: [
    {
      tool: 'stop_playback',
      says: [
        '(停止|停下[来]|停掉|停|结束|退出&(<character>))[播放][<sound>]',
        '(停)+',
        '(关掉|关闭|关上|关)[了]<sound>',
        '关掉|关了',
        '[把]<sound>(关[掉]|关闭|关上|停[掉]|停止|停下[来])[了]',
        '[<sound>](别|不要|不|不用|不想)[再](放|播|播放|唱|听|说)[<music>]了',
        '安静[点|一点|会[儿]]|闭嘴|取消|别吵[了]',
      ],
    },
    {
      tool: 'pause_playback',
      says: ['暂停[<a_while>|下][播放][<sound>]', '[把]<sound>(暂停[<a_while>]|停一下)', '(停|等)一(下|会[儿])|等等'],
    },
    {
      tool: 'resume_playback',
      says: [
        '[<sound>][[接着]刚才的](继续|接着)(播放|放|播|听|唱)[刚才的][<music>][了]',
        '(继续|恢复)[刚才的]<sound>',
        '<sound>继续',
        '恢复播放[<music>]',
        '取消暂停',
      ],
    },
    {
      tool: 'seek_playback',
      says: [
        '(快进|前进|往(前|后)(跳|快进)|跳过){forward:<duration>}',
        '(快退|后退|倒退|回退|退回|倒回|往回(退|倒)){back:<duration>}',
        '(跳|快进|退|倒)到[第]{position:<duration>}',
        '快进[<a_bit>]',
      ],
    },
    { tool: 'seek_playback', args: { seconds: -15 }, says: ['(快退|后退|倒退)[<a_bit>]'] },
    {
      tool: 'seek_playback',
      args: { position: 0 },
      says: ['[<this>](从头[开始]|重新)(播放|放|播)[<this>]', '重播[<this>]'],
    },
    {
      tool: 'set_repeat',
      args: { mode: 'one' },
      says: [
        '[开启|打开|设为|设置]单曲循环[播放|模式][<this>]',
        '(循环|重复)[播放]<this>',
        '[把]<this>[单曲]循环[播放]',
      ],
    },
    { tool: 'set_repeat', args: { mode: 'all' }, says: ['[开启|打开](列表|全部)循环[播放]', '循环播放'] },
    {
      tool: 'set_repeat',
      args: { mode: 'off' },
      says: ['(取消|关闭|关掉|停止|退出|不要|别)[单曲|列表]循环[播放][了]'],
    },
    { tool: 'shuffle_queue', says: ['打乱[播放](顺序|列表|队列)'] },
    {
      tool: 'set_speed',
      args: { delta: 0.25 },
      says: ['(<speed_word>[调|再]|(放|播|读)[得])快<a_bit>', '加快<speed_word>', '加速播放'],
    },
    {
      tool: 'set_speed',
      args: { delta: -0.25 },
      says: ['(<speed_word>[调|再]|(放|播|读)[得])慢<a_bit>', '(放慢|减慢)<speed_word>', '减速播放'],
    },
    {
      tool: 'set_speed',
      args: { speed: 1 },
      says: ['[恢复|用](正常速度|原速|常速)[播放]', '(取消|关闭|关掉)倍速[播放]'],
    },
    { tool: 'set_speed', args: { speed: 1.5 }, says: ['[用|开|调到|调成]一点五倍速[播放]'] },
    {
      tool: 'set_speed',
      says: [
        '[用|开|调到|调成]{speed:<number>}倍速[播放]',
        '[把]<speed_word><adjust>[到|为|成]{speed:<number>}[倍[速]]',
      ],
    },
    {
      tool: 'set_sleep_timer',
      says: [
        '([再]过{duration}|{duration}[以|之]后)[,][就|自动](<turn_off>)',
        '[设置|设|定|开启][[一]个]<sleep_timer>[{duration}]',
        '[设置|设|定][[一]个]{duration}[的|后]<sleep_timer>',
      ],
    },
    { tool: 'set_sleep_timer', args: { seconds: 0 }, says: ['(取消|关闭|关掉)<sleep_timer>'] },
    { tool: 'resume_playback', says: ['继续|接着'], chatty: true },
    { tool: 'resume_playback', says: ['[开始]播放'], guess: true },
    {
      tool: 'next_track',
      says: [
        '[<play>|切[换][到]|换[到|成]|跳到|来]下<one_song>',
        '[<this>](换|切)(<one_song>|[一][首|个]别的[<music>]|歌)',
        '[<this>](跳过|切掉|换掉)',
        '(跳过|切掉|换掉)<this>',
        '把<this>(跳过|切掉|换掉|切了|换了)',
      ],
    },
    {
      tool: 'previous_track',
      says: ['[<go_back>](上|前)<one_song>', '[<go_back>](刚才|刚刚|前面|之前)[的]那[一]首[<music>]'],
    },
    {
      tool: 'set_volume',
      args: { delta: 10 },
      says: VOLUME_CHANGES,
      parts: {
        amount: '{up:<number>}',
        verb: '增大|增加|提高|升高|加[大]|往上调',
        wanted: '大|高|响',
        unwanted: '小|低|轻',
        complaint: '太小声[了]|听不(清|见|到)[楚]',
      },
    },
    {
      tool: 'set_volume',
      args: { delta: -10 },
      says: VOLUME_CHANGES,
      parts: {
        amount: '{down:<number>}',
        verb: '减[小|少]|降[低]|往下调',
        wanted: '小|低|轻',
        unwanted: '大|高|响',
        complaint: '太(大声|吵|响)[了]',
      },
    },
    {
      tool: 'set_volume',
      args: { level: 0 },
      says: ['[[把]<volume>][开启|打开|设置|设为|调成|调到]静音[模式]', '[把]声音关(掉|了)', '(关掉|关闭)声音'],
    },
    {
      tool: 'unmute',
      says: [
        '(取消|解除|关闭|关掉|退出)静音[模式]',
        '[把]静音(关[掉]|取消|解除)[了]',
        '(别|不要)静音了',
        '(恢复|打开)(声音|音量)',
        '[把]声音(打开|恢复|开回来)',
      ],
    },
    {
      tool: 'set_volume',
      args: { level: 100 },
      says: [...VOLUME_TARGETS, '[调到|开到]最大(音量|声)'],
      parts: { target: '(最大|最高)[声]|满' },
    },
    { tool: 'set_volume', args: { level: 50 }, says: VOLUME_TARGETS, parts: { target: '一半' } },
    { tool: 'set_volume', args: { level: 10 }, says: VOLUME_TARGETS, parts: { target: '最小|最低' } },
    { tool: 'set_volume', says: VOLUME_TARGETS, parts: { target: '[百分之]{level:<number>}[%]' } },
    { tool: 'get_volume', says: ['[告诉我|(查|看)[看]][当前|目前][的](音量|声音)[<how_much>]'] },
    {
      tool: 'now_playing',
      says: [
        '<being_played>[是|叫]<which_song>[<music>|名[字]]',
        '<being_played>[是]谁(唱的|的<music>)',
        '[这|<this>][的][[歌]名[字]](是|叫)<which_song>(<music>|名[字])',
        '(<this>[的][名字]|歌名)(是|叫)(什么|啥)',
        '<this>的(名字|歌名)',
        '[这|<this>]([是]谁(唱的|在唱|的<music>)|[的]歌手是谁)',
      ],
    },
  ],
};
