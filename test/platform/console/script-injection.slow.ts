import { expect, test } from 'vitest';
import { signedIn } from '../../support/browser.ts';
import { serve } from '../../support/http.ts';
import { startPlatform } from '../../support/platform.ts';
import { toolServer } from '../../support/upstreams.ts';

const RUN = 'window.ran=1';
const MARKUP = `<img src=x onerror=${RUN}><script>${RUN}</script>`;
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.ran=1"><script>top.ran=1</script></svg>`;

// With the CSP off too, so that each of the two guards is seen to hold alone.
test.for([false, true])(
  'a server that is script through and through runs none (CSP off: %s)',
  async (bypassCSP, context) => {
    const started = await startPlatform();
    const root = await started.addUser('root', true);
    const logo = await serve((_request, response) => response.setHeader('Content-Type', 'image/svg+xml').end(SVG));
    const content = [
      { type: 'text', text: MARKUP },
      { type: 'image', mimeType: 'image/svg+xml', data: btoa(SVG) },
      { type: 'resource', resource: { uri: `javascript:${RUN}`, mimeType: 'text/html', blob: btoa(MARKUP) } },
    ];
    const funcs = [{ name: 'linx_play', arguments: { audio_url: `javascript:${RUN}`, title: MARKUP } }];
    const upstream = await toolServer('', [], {
      methods: { 'tools/call': () => ({ content, structuredContent: { funcs } }) },
    });
    const properties = { [MARKUP]: { type: 'string', description: MARKUP }, odd: { description: { type: 'script' } } };
    upstream.tools = [{ name: 'run', description: MARKUP, inputSchema: { type: 'object', properties } }];
    const listing = {
      name: MARKUP,
      desc: MARKUP,
      tags: [`<img src=x onerror=${RUN}>`],
      content: `<p>Safe words</p>${MARKUP}<a href="javascript:${RUN}">bait</a><iframe srcdoc="${MARKUP}"></iframe>${SVG}`,
      config_schema: { sse: { url: upstream.url } },
    };
    const path = '/v1/mcp-store/servers';
    expect(await root.send('POST', path, { ...listing, logo_url: `javascript:${RUN}` })).toMatchObject({ status: 400 });
    const { id } = await root.ok('POST', path, { ...listing, logo_url: `${logo.url}/"onload="${RUN}` });
    await root.ok('PUT', `${path}/${id}/publish`);

    const { page, open, press, fill, sees, errors } = await signedIn(context, started, root, 'store', { bypassCSP });
    await page.getByRole('heading', { name: MARKUP }).click();
    await sees('Safe words');
    await page.getByText('bait').click();
    await press('Test and subscribe');
    await page.getByText('run', { exact: true }).click();
    await press('Run');
    await sees(MARKUP, page.locator('.result'));
    await expect.poll(() => page.getByAltText('From the server').evaluate((image) => image.naturalWidth)).toBe(9);
    await press('Add to Phrases');
    await fill({ Phrase: 'do it' });
    await press('Save');
    await sees(/^Saved$/);
    await open(`agents/${root.agent.id}`);
    await fill({ Message: 'do it' });
    await press('Send');
    await sees(MARKUP, page.getByRole('log'));
    for (const other of [`agents/${root.agent.id}/services`, 'services', 'activity', 'services/own']) {
      await open(other);
      await page.getByText(MARKUP).locator('visible=true').first().waitFor();
    }
    expect([await page.evaluate('window.ran'), logo.requests.length > 0, errors]).toEqual([undefined, true, []]);

    // The check itself can see script run, and the CSP alone would stop it.
    await page.evaluate(
      (html) => document.body.insertAdjacentHTML('beforeend', html),
      `<b id="bait" onclick="${RUN}">b</b>`,
    );
    await page.locator('#bait').click();
    expect(await page.evaluate('window.ran')).toBe(bypassCSP ? 1 : undefined);
  },
);
