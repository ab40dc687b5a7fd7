import type { ConsoleText } from '../../en/console/index.ts';
import { builtInTools } from './built-in-tools.ts';

export const store: ConsoleText['store'] = {
  server: '服务器',
  documentation: '查看文档',
  alreadySubscribed: '你已订阅：',
  subscribe: '订阅',
  testAndSubscribe: '测试并订阅',
  about: '为智能体添加新工具的 MCP 服务器。',
  search: '搜索商店',
  noMatchesHint: '请换个关键词，或通过网址添加服务器。',
  added: '已订阅',
  builtIns: {
    'linx-music': { name: '音乐', about: '播放曲库、歌单和电台' },
    'linx-player': { name: '播放控制', about: '停止、暂停、切歌和调节音量' },
    'linx-roles': { name: '角色', about: '切换成老师、故事大王或任意角色' },
    'linx-schedule': { name: '日程', about: '计时器、闹钟、提醒、清单和例程' },
    'linx-weather': { name: '天气', about: '实时天气、七天预报和空气质量' },
    'linx-news': { name: '新闻', about: '来自订阅源的头条和播客' },
    'linx-announcements': { name: '广播', about: '在其他音箱上播报或播放' },
    'linx-memory': { name: '记忆', about: '记住你交代的事' },
    'linx-calculator': { name: '计算器', about: '算术和单位换算' },
    'linx-local': { name: '本地服务器', about: '通过代理接入你自己的服务器' },
  },
  builtInTools,
  descriptions: {
    'home-assistant':
      '控制智能家居。请先添加它的“Model Context Protocol Server”集成，然后登录；也可以在 Authorization 里填“Bearer”和长期访问令牌',
    github: '代码仓库、议题和合并请求。请用你自己的 OAuth 应用登录，或在 Authorization 里填“Bearer”和个人访问令牌',
    notion: '搜索、读取和编辑你的工作区。订阅后请登录',
    amap: '国内地点、路线和天气。请填写 Web 服务的 Key',
    'baidu-maps': '国内地点、路线和路况。请填写你的 AK',
    tavily: '网页搜索。请填写你的 API Key',
    exa: '网页搜索。不填密钥也能用，但频率较低',
  },
  tags: { builtIn: '内置', smartHome: '智能家居', maps: '地图', search: '搜索', code: '代码', notes: '笔记' },
};
