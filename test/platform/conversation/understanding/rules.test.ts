import { expect, test } from 'vitest';
import { musicFolder, startPlatform } from '../../../support/platform.ts';

const ZHOU = '夜上海 + 天涯歌女';
const BEATLES = 'Help! + Yesterday';

/** What each phrase does: its funcs in short, or else a part of its reply. */
const PHRASES = {
  夜上海: [
    '播放夜上海',
    '播放 夜上海。',
    '请帮我播放一下《夜上海》吧，谢谢',
    '我想听叶上海',
    '来一首夜上海',
    '放夜上海',
    '播放周璇的夜上海',
    '播放歌曲夜上海',
    'play 夜上海',
    '给我放一首夜上海好吗？',
    '播放夜上海这首歌',
  ],
  被遺忘的時光: ['播放被遗忘的时光', '播放蔡琴的专辑老歌', '我要聽蔡琴的歌'],
  [ZHOU]: ['播放周璇的歌', '来点周璇的歌曲', '播放专辑金嗓子', '听周璇'],
  Yesterday: [
    'play yesterday',
    'Please play "Yesterday".',
    'could you play Yesterday by the Beatles for me?',
    'put on the song yesterday',
    'I want to hear yesterday',
  ],
  [BEATLES]: [
    'play the beatles',
    'play something by the Beatles',
    'play some Beatles songs',
    'play the album Help',
    'listen to the album help by the beatles',
  ],
  "Don't Stop Me Now": ["play don't stop me now", 'play Don’t Stop Me Now, please', 'play some jazz'],
  '6 tracks': [
    'play some music',
    'PLAY MUSIC',
    'play me a song',
    'shuffle',
    'put some music on',
    '播放音乐',
    '来点音乐',
    '随便放首歌',
    '我想听歌',
    '播放音樂',
    '唱首歌',
  ],
  linx_stop: [
    'stop',
    'Stop!',
    'stop the music, please',
    'be quiet',
    'turn it off',
    '停止',
    '停止播放',
    '别放了',
    '把音乐关掉',
    '关闭音乐',
    '停',
  ],
  linx_pause: ['pause', 'pause the music', '暂停', '暫停一下', '请暂停播放'],
  linx_resume: ['resume', 'continue playing', 'continue playing the music', '继续', '继续播放', '接着放'],
  linx_next: ['next', 'skip this song', 'play the next track', '下一首', '换一首吧', '播放下一首歌', '切歌'],
  linx_previous: ['previous', 'go back', 'play the previous song', '上一首', '回到上一曲'],
  'level 30': [
    'volume 30',
    'set the volume to thirty percent',
    'turn it down to 30%',
    '音量30',
    '音量调到百分之三十',
    '把声音调到 30%',
    '音量調到三十',
  ],
  'level 45': ['volume forty-five', '音量设置为四十五'],
  'level 100': ['full volume', 'volume to a hundred', '音量调到最大', '音量一百'],
  'level 0': ['mute', '静音'],
  'delta 10': [
    'louder',
    'be a little louder',
    'volume +10',
    'turn it up a bit',
    'volume up',
    "it's too quiet",
    '大声点',
    '声音大一点',
    '调高音量',
    '声音太小了',
  ],
  'delta -10': [
    'quieter please',
    'be a bit quieter',
    'volume -10',
    'turn down the volume',
    'too loud',
    '小声一点',
    '把音量调小',
    '声音太大了',
    '太吵了',
  ],
  'delta -20': ['turn it down by twenty', '音量减20'],
  'role: You are a good-natured pirate': [
    'be a pirate',
    'switch to pirate',
    'talk like a pirate',
    'change your role to Pirate',
  ],
  'role: 你是一位耐心的英语老师': ['切换到英语老师', '切换角色为英语老师', '你来当我的英语老师吧', '扮演一位英文老师'],
  'role: You are a grumpy cat. Stay': ['pretend to be a grumpy cat', 'Be a grumpy cat!'],
  'role: 你是孙悟空。': ['扮演孙悟空', '你现在是孙悟空'],
  'role: own': ['be yourself', 'reset role', 'go back to normal', 'stop pretending', '恢复默认角色', '做回你自己'],
  'I can be your assistant': ['what roles do you have'],
  我可以当助手: ['有哪些角色'],
  'I could not find Moon River in': ['play Moon River', 'play Moon River please'],
  '曲库里没有找到“青花瓷”': ['播放青花瓷', '播放青花瓷吧'],
  'I found Yesterday by The Beatles': ['search for yesterday'],
  'The volume goes from 0 to 100': ['volume 150'],
  'I can play music': ['help', 'what can you do?'],
  'no call': [
    'how do I stop a nosebleed',
    "don't stop",
    'what is the capital of France',
    'my alarm did not go off',
    'tell me a joke',
    'put the kettle on',
    'stop worrying, and be happy',
    'volume of a sphere',
    'be careful',
    'be a bit more serious',
    'find my keys',
    'next week',
    '🎵',
    'play '.repeat(300),
    '不要暂停',
    '今天天气真好',
    '不要定闹钟',
    '他说暂停，我没理他',
    '放假了吗',
    '听说你很聪明',
    '你是谁',
    '停车场在哪',
  ],
};

function outcome({ funcs, reply, calls }, wanted) {
  if (wanted === 'no call' && calls.length === 0) return wanted;
  if (funcs.length === 0) return reply;
  if (funcs.length > 2) return `${funcs.length} tracks`;
  const short = ({ name, arguments: { title, level, delta, role_prompt } }) =>
    ({
      linx_play: title,
      linx_volume: level === undefined ? `delta ${delta}` : `level ${level}`,
      change_role: `role: ${role_prompt || 'own'}`,
    })[name] ?? name;
  return funcs.map(short).join(' + ');
}

test('everyday phrases do what they say, and others do nothing', async () => {
  const user = await (await startPlatform({ musicDir: musicFolder() })).addUser('ann');
  await user.ok('POST', '/v1/music/rescan');
  const wrong = [];
  for (const [wanted, phrases] of Object.entries(PHRASES)) {
    for (const phrase of phrases) {
      const answer = await user.chat(phrase);
      const got = outcome(answer, wanted);
      const isWhole = answer.funcs.length > 0 && !wanted.startsWith('role:');
      if (isWhole ? got !== wanted : !got.startsWith(wanted)) wrong.push({ phrase, wanted, got });
    }
  }
  expect(wrong).toEqual([]);
});

test('what a phrase means can depend on what the speaker is doing', async () => {
  const { ask, device } = await (await (await startPlatform()).addUser('ann')).speaker();
  expect([await ask('pause'), await ask("what's playing"), await ask('暂停')]).toEqual([
    'Nothing is playing.',
    'Nothing is playing.',
    '现在没有在播放。',
  ]);
  expect(await ask('play')).toBe('Here is some music.');
  await ask('play morning bells');
  await ask('pause');
  expect(await ask('what song is this')).toBe('This is Morning Bells by Linxbox. It is paused.');
  await ask('play');
  for (const [mute, unmute] of [
    ['mute', 'unmute'],
    ['静音', '取消静音'],
  ]) {
    await ask(mute);
    expect(device.status().volume).toBe(0);
    await ask(unmute);
    expect(device.status().volume).toBe(70);
  }
  expect(device.status().playing).toMatchObject({ title: 'Morning Bells', state: 'playing' });
});

test('a chat over REST keeps its session id, and always has a reply', async () => {
  const user = await (await startPlatform()).addUser('ann');
  const { session_id } = await user.chat('hello');
  expect(await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text: '停止', session_id })).toEqual({
    session_id,
    reply: '好的。',
    clips: [],
    calls: [{ mcp_name: 'linx-player', name: 'stop_playback', arguments: {}, outcome: 'ok', text: '' }],
    funcs: [{ name: 'linx_stop', arguments: {} }],
  });
});
