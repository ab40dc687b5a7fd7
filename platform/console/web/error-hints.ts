import { Refusal } from './api.ts';
import { t } from './preferences.ts';

const UPSTREAM: [string, string] = [
  'The server did not answer properly. Check its URL and keys, and that it is running.',
  '服务器没有正常应答。请检查它的网址和密钥，并确认它正在运行。',
];

/** By the start of the envelope's `msg`. The first that fits is used. */
const MENDS: Record<string, [en: string, zh: string]> = {
  unreachable: [
    'The platform does not answer. Check that it is running, and your network.',
    '平台没有应答。请确认它正在运行，并检查网络。',
  ],
  unauthorized: ['You were signed out. Sign in again.', '登录已失效，请重新登录。'],
  'wrong password': ['The name or the password is wrong. Try again.', '用户名或密码不对，请重试。'],
  'account disabled': ['This account is disabled. Ask an admin to enable it.', '此账户已停用，请联系管理员启用。'],
  'dead link': [
    'This link has expired or was used. For a new one, restart the platform, or type "console" at its prompt.',
    '链接已过期或已被使用。请重启平台，或在它的提示符下输入“控制台”，获取新链接。',
  ],
  'too many': ['That was too often. Wait a minute, then try again.', '操作太频繁，请等一分钟再试。'],
  'no such code': [
    'No speaker shows that code. Check the digits: a code changes every ten minutes.',
    '没有音箱在显示这个配对码。请核对数字，配对码每十分钟更换一次。',
  ],
  'no such track': [
    'Those tracks are not in the library now. Scan the folder again.',
    '曲库里现在没有这些歌曲，请重新扫描。',
  ],
  'no such': ['It is no longer there. Go back to the list, and choose again.', '它已经不存在了，请返回列表重新选择。'],
  'existing device': [
    'Another speaker has the same id. Unpair that one, or give this one its own --device-id.',
    '另一台音箱使用了相同的 ID。请先解除那台的配对，或用 --device-id 给这台换一个。',
  ],
  existing: ['That name is taken. Choose another.', '这个名称已被使用，请换一个。'],
  'cannot delete in use agent': [
    'It still has speakers. Move or unpair them first.',
    '它还有音箱，请先转移或解除配对。',
  ],
  'cannot delete in use mcp server': [
    'It still has subscriptions. Remove yours, or unpublish it instead.',
    '它还有订阅。请先删除你的订阅，或改为下架。',
  ],
  'cannot delete in use': ['An agent still uses it. Untick the agents first.', '还有智能体在使用它，请先取消勾选。'],
  'device offline': ['The speaker is offline. Check its power and network.', '音箱不在线，请检查它的电源和网络。'],
  'outcome unknown': [
    'The speaker did not confirm. See whether it acted before you try again.',
    '音箱没有确认。重试之前，请先看看它是否已经执行。',
  ],
  'func skipped': [
    'The speaker could not do that. Fix this, and try again:',
    '音箱未能执行。请按下面的原因处理后重试。',
  ],
  'half a model': ['Fill in both the API URL and the model, or neither.', '接口网址和模型要么都填，要么都留空。'],
  'short code': ['A code has six digits. Check what the speaker says.', '配对码是六位数字，请再核对一下。'],
  'wrong current': ['The current password is wrong. Try again.', '当前密码不对，请重试。'],
  'invalid ': ['A field needs correcting:', '有一项填写不正确，请修改：'],
  'request body too large': ['That is too large. Make it shorter.', '内容太大，请缩短一些。'],
  'cannot save': [
    "The platform's disk is full. Free some space there, and try again.",
    '平台的磁盘已满，请清理空间后重试。',
  ],
  stopping: ['The platform is restarting. Try again in a moment.', '平台正在重启，请稍后再试。'],
  'list is full': ['The list is full. Remove something first.', '列表已满，请先删除一些。'],
  'fetch tools failed': UPSTREAM,
  'tool call failed': UPSTREAM,
  'request failed': UPSTREAM,
  'fetch feed failed': [
    'The feed could not be read. Check that the URL gives RSS or Atom.',
    '无法读取订阅源，请确认网址提供的是 RSS 或 Atom。',
  ],
  'model failed': [
    'The model did not answer. Check its URL, name and key.',
    '模型没有应答，请检查网址、模型名和密钥。',
  ],
  'no recogniser': [
    'The platform cannot understand speech yet. Type instead, or set up recognition in Settings.',
    '平台还不能识别语音。请改用文字，或在“设置”里配置语音识别。',
  ],
  'recognition failed': ['Recognition failed. Test it in Settings.', '语音识别失败，请在“设置”里测试。'],
  'synthesis failed': [
    'The reply could not be spoken. Test the voice in Settings, or install espeak-ng on the platform.',
    '无法朗读回复。请在“设置”里测试语音合成，或在平台上安装 espeak-ng。',
  ],
  'no microphone': [
    'The microphone cannot be used. Allow it for this page, which must be on https or localhost.',
    '无法使用麦克风。请为本页面授权，且页面须通过 https 或 localhost 打开。',
  ],
  'cannot play': [
    'This browser cannot play that. Check its URL, or try it on a speaker.',
    '浏览器无法播放。请检查网址，或改在音箱上播放。',
  ],
  forbidden: [
    'That is not allowed. See the cause below, or ask an admin.',
    '不允许此操作。请查看下面的原因，或联系管理员。',
  ],
  '': [
    "Something went wrong. Try again, and if it goes on, see the platform's log.",
    '出错了。请重试；如果仍然失败，请查看平台日志。',
  ],
};

/** What to do about an error, and its cause as the platform gave it. */
export function mendOf(error: unknown): { mend: string; cause: string } {
  const msg = error instanceof Refusal ? error.msg : '';
  const [, words] = Object.entries(MENDS).find(([start]) => msg.startsWith(start)) as [string, [string, string]];
  const saysAll = /^(wrong password|dead link|no such code|account disabled|device offline)$/.test(msg);
  return { mend: t(...words), cause: error instanceof Error && !saysAll ? error.message : '' };
}
