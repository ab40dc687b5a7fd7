import { MODERN, modernServer } from '../support/modern-peers.ts';
import { stockServer, text } from '../support/sdk-peers.ts';
import { startGateway } from '../support/upstreams.ts';

export const VERSIONS = { legacy: '2025-11-25', modern: MODERN };

/** An agent with the player, and a server of each era alone. Their tools are `legacy` and `modern`, and say their names. */
export async function agentOfBothEras() {
  const started = await startGateway();
  const { user } = started;
  const withTool = (name) => (server) => server.registerTool(name, {}, () => text(name));
  await user.bind(
    await user.builtin('linx-player'),
    await user.subscribe('older', (await stockServer(withTool('legacy'))).url),
    await user.subscribe('newer', (await modernServer(withTool('modern'))).url),
  );
  return started;
}
