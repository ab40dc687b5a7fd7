import { onTestFailed, vi } from 'vitest';
import { servePlatform } from './binaries.ts';
import { apiClient, startPlatform } from './platform.ts';

/** A real process with a heap of 192 MB, and two accounts on it. The first is an admin's. */
export async function smallPlatform(...args) {
  const setUp = await startPlatform();
  const users = [await setUp.addUser('ann', true), await setUp.addUser('bob')];
  await setUp.close();
  vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=192');
  const { url, output } = await servePlatform(['--data-dir', setUp.dataDir, '--daily-backups', '0', ...args]);
  onTestFailed(() => console.error(output.stderr.slice(-5000)));
  return users.map(({ token, agent }) => {
    const api = apiClient(url, token);
    return { ...api, url, agent, chat: (body) => api.send('POST', `/v1/agents/${agent.id}/chat`, body) };
  });
}
