import type { ServerFields } from './servers.ts';
import type { Endpoint } from './template.ts';

export interface Shipped extends Pick<ServerFields, 'name' | 'desc' | 'tags' | 'document_url'> {
  id: string;
  sse: Pick<Endpoint, 'url'> & Partial<Pick<Endpoint, 'params' | 'header'>>;
}

/** Store entries for other makers' own servers. Each only pre-fills the form, and all speak Streamable HTTP. */
export const SHIPPED: readonly Shipped[] = [
  {
    id: 'home-assistant',
    name: 'Home Assistant',
    desc: 'Control your smart home. Add its "Model Context Protocol Server" integration, and sign in. Or send "Bearer" and a long-lived access token as Authorization',
    tags: ['smart home', '智能家居'],
    document_url: 'https://www.home-assistant.io/integrations/mcp_server/',
    sse: { url: 'http://homeassistant.local:8123/api/mcp', header: { Authorization: '' } },
  },
  {
    id: 'github',
    name: 'GitHub',
    desc: 'Repositories, issues and pull requests. Sign in with an OAuth app of your own, or send "Bearer" and a personal access token as Authorization',
    tags: ['code', '代码'],
    document_url: 'https://github.com/github/github-mcp-server',
    sse: { url: 'https://api.githubcopilot.com/mcp/', header: { Authorization: '' } },
  },
  {
    id: 'notion',
    name: 'Notion',
    desc: 'Search, read and write your workspace. Sign in after you subscribe',
    tags: ['notes', '笔记'],
    document_url: 'https://developers.notion.com/docs/mcp',
    sse: { url: 'https://mcp.notion.com/mcp' },
  },
  {
    id: 'amap',
    name: '高德地图 AMap',
    desc: 'Places, routes and weather in China. Fill in a Web Service key',
    tags: ['maps', '地图'],
    document_url: 'https://lbs.amap.com/api/mcp-server/gettingstarted',
    sse: { url: 'https://mcp.amap.com/mcp', params: { key: '' } },
  },
  {
    id: 'baidu-maps',
    name: '百度地图 Baidu Maps',
    desc: 'Places, routes and traffic in China. Fill in your AK',
    tags: ['maps', '地图'],
    document_url: 'https://lbsyun.baidu.com/faq/api?title=mcpserver/quickstart',
    sse: { url: 'https://mcp.map.baidu.com/mcp', params: { ak: '' } },
  },
  {
    id: 'tavily',
    name: 'Tavily',
    desc: 'Web search. Fill in your API key',
    tags: ['search', '搜索'],
    document_url: 'https://github.com/tavily-ai/tavily-mcp',
    sse: { url: 'https://mcp.tavily.com/mcp/', params: { tavilyApiKey: '' } },
  },
  {
    id: 'exa',
    name: 'Exa',
    desc: 'Web search. It works with no key, at a lower rate',
    tags: ['search', '搜索'],
    document_url: 'https://docs.exa.ai/reference/exa-mcp',
    sse: { url: 'https://mcp.exa.ai/mcp', params: { exaApiKey: '' } },
  },
];
