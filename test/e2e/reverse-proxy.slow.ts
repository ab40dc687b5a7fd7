import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { discoverOAuthServerInfo, extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { Agent, fetch } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { RATE, wavOf } from '../../src/audio/wav.ts';
import { ROOT, run, start, startProgram } from '../support/binaries.ts';
import { openBrowser } from '../support/browser.ts';
import { EVERYTHING } from '../support/everything.ts';
import { closedPort } from '../support/http.ts';
import { startPlatform } from '../support/platform.ts';
import { needs, tempDir } from '../support/system.ts';
import { hum, scriptedAudioApi } from '../support/voice.ts';

/** Each starts the example as it is shipped, but for its address and its certificate. */
const PROXIES = {
  nginx(dir, port, inner) {
    const site = readFileSync(`${ROOT}examples/nginx.conf`, 'utf8')
      .replace('listen 443', `listen 127.0.0.1:${port}`)
      .replaceAll('/etc/letsencrypt/live/example.com', dir)
      .replaceAll(':8790', `:${inner}`);
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
      (kind) => `${kind}_temp_path ${dir}/${kind};`,
    );
    const main = `daemon off; master_process off; pid ${dir}/pid; events {} http { access_log off; ${temporary.join(' ')}\n${site} }`;
    writeFileSync(join(dir, 'nginx.conf'), main);
    return startProgram('nginx', ['-e', 'stderr', '-c', join(dir, 'nginx.conf')]);
  },
  caddy(dir, port, inner) {
    const site = readFileSync(`${ROOT}examples/Caddyfile`, 'utf8')
      .replace('example.com {', `https://:${port} {\nbind 127.0.0.1\ntls ${dir}/fullchain.pem ${dir}/privkey.pem`)
      .replaceAll(':8790', `:${inner}`);
    writeFileSync(join(dir, 'Caddyfile'), `{\nadmin off\nauto_https off\n}\n${site}`);
    return startProgram('caddy', ['run', '--config', join(dir, 'Caddyfile')]);
  },
};

const isOpen = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy()))).on('error', () =>
      resolve(false),
    );
  });

test.for(Object.keys(PROXIES))(
  'everything works through %s, with TLS and a prefix',
  { timeout: 180_000 },
  async (name, context) => {
    needs(context, name, 'openssl');
    const [dir, port, api] = [tempDir(), await closedPort(), await scriptedAudioApi()];
    const subject = '-subj /CN=linx -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem';
    execFileSync('openssl', `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 ${subject}`.split(' '), {
      cwd: dir,
      stdio: 'ignore',
    });
    const publicUrl = `https://127.0.0.1:${port}/linx`;
    const started = await startPlatform({ publicUrl, trustProxy: '127.0.0.1', ...api.asr });
    const ann = await started.addUser('ann');
    PROXIES[name](dir, port, started.port);
    await expect.poll(() => isOpen(port)).toBe(true);

    mkdirSync(join(dir, 'state'));
    const env = { NODE_EXTRA_CA_CERTS: join(dir, 'fullchain.pem'), LINX_STATE_DIR: join(dir, 'state') };
    const device = (...args) => run('linx-device', args, { env });
    start('linx-device', ['run', '--url', `${publicUrl}/mcp`, '--audio', 'mock'], { env });
    start('linx-device', ['pipe', '--url', await ann.endpoint(), '--', process.execPath, EVERYTHING, 'stdio'], { env });
    const { page, press, fill, sees, errors } = await openBrowser(context, { ignoreHTTPSErrors: true });
    await page.goto((await started.platform.signInLink(ann.id)).replace('/linx/#', '/linx#'));
    await press('Pair a speaker');
    await fill({ Code: JSON.parse((await device('wait', 'pairing.code')).stdout).code });
    await press('Pair');
    await sees('Online');

    api.next.push('播放夜上海');
    writeFileSync(join(dir, 'long.wav'), wavOf(hum(30), RATE));
    expect(await device('ask', '--wav', join(dir, 'long.wav'))).toMatchObject({ code: 0 });
    expect((await device('wait', 'play.started')).stdout).toContain(`${publicUrl}/media/`);
    await sees('夜上海');
    await expect.poll(ann.pipes).toHaveLength(1);
    expect((await device('call', 'echo', '{"message": "through"}')).stdout).toContain('through');
    expect([errors, await page.context().cookies()]).toMatchObject([[], [{ secure: true, httpOnly: true }]]);

    const trusting = new Agent({ connect: { ca: readFileSync(env.NODE_EXTRA_CA_CERTS) } });
    onTestFinished(() => trusting.destroy());
    const fetchFn = (url, init) => fetch(url, { ...init, dispatcher: trusting });
    const { resourceMetadataUrl } = extractWWWAuthenticateParams(await fetchFn(`${publicUrl}/mcp`));
    expect(await discoverOAuthServerInfo(`${publicUrl}/mcp`, { resourceMetadataUrl, fetchFn })).toMatchObject({
      authorizationServerMetadata: { token_endpoint: `${publicUrl}/oauth/token` },
    });

    // The limit is each client's own, whatever it says of itself.
    const guess = async (localAddress, n) => {
      const dispatcher = new Agent({ localAddress, connect: { ca: readFileSync(env.NODE_EXTRA_CA_CERTS) } });
      onTestFinished(() => dispatcher.destroy());
      const headers = { 'X-Forwarded-For': `192.0.2.${n}` };
      return (
        await fetch(`${publicUrl}/v1/pairings`, { method: 'POST', dispatcher, headers, body: `{"device_id":"d${n}"}` })
      ).status;
    };
    await Promise.all(Array.from({ length: 50 }, (_, n) => guess('127.0.0.2', n)));
    expect([await guess('127.0.0.2', 51), await guess('127.0.0.3', 52)]).toEqual([429, 200]);
  },
);
