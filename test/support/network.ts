import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { ROOT, startProgram } from './binaries.ts';
import { needs } from './system.ts';

/** Two machines, 192.0.2.1 and 192.0.2.2, joined by a cable `lan` and to nothing else. Each starts programs. */
export async function twoMachines(context) {
  needs(context, 'unshare', 'nsenter', 'ip');
  context.skip(spawnSync('unshare', ['-rn', 'true']).status !== 0, 'needs a network namespace');
  const machineOf = async (holder) => {
    await expect.poll(() => holder.output).toEqual({ stdout: 'up\n', stderr: '' });
    const { pid } = holder.child;
    const start = (...words) =>
      startProgram('nsenter', ['-t', String(pid), '-U', '-n', '--preserve-credentials', ...words]);
    return {
      pid,
      start,
      command: (name, ...args) => start(process.execPath, `${ROOT}dist/${name}.js`, ...args),
      /** One request from this machine, which takes any certificate and follows no redirect. */
      async fetch(url, { body, ...init } = {}) {
        const request = JSON.stringify([url, { redirect: 'manual', ...init, body: body && JSON.stringify(body) }]);
        const script = `process.env.NODE_TLS_REJECT_UNAUTHORIZED = 0; const answer = await fetch(...${request});
          console.log(JSON.stringify({ status: answer.status, location: answer.headers.get('location'), ...(await answer.json().catch(() => ({}))) }))`;
        return JSON.parse((await start(process.execPath, '--input-type=module', '-e', script).exited).stdout);
      },
    };
  };
  const hold = ['sh', '-c', 'echo up; exec sleep 600'];
  const first = await machineOf(startProgram('unshare', ['-rn', ...hold]));
  const second = await machineOf(first.start('unshare', '-n', ...hold));
  const setUp = (host) =>
    `ip link set lo up; ip addr add 192.0.2.${host}/24 dev lan; ip link set lan up; ip route add default dev lan`;
  const cable = `ip link add name lan type veth peer name lan netns ${second.pid}`;
  expect(await first.start('sh', '-ec', `${cable}; ${setUp(1)}`).exited).toMatchObject({ code: 0, stderr: '' });
  expect(await second.start('sh', '-ec', setUp(2)).exited).toMatchObject({ code: 0, stderr: '' });
  return [first, second];
}
