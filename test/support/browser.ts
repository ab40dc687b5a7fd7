import { execFileSync } from 'node:child_process';
import axe from 'axe-core';
import { chromium, firefox } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { needs } from './system.ts';

export const [WIDE, NARROW] = [
  { width: 1280, height: 800 },
  { width: 320, height: 720 },
];

/**
 * Each can reach only loopback. Firefox is Debian's own, driven over WebDriver BiDi. That holds Playwright at 1.64:
 * later releases send a command that Firefox 153 does not know.
 */
const LAUNCHERS = {
  chromium: (executablePath) =>
    chromium.launch({
      executablePath,
      args: [
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
        '--use-fake-device-for-media-stream',
        '--use-fake-ui-for-media-stream',
      ],
    }),
  'firefox-esr': (executablePath) =>
    firefox.launch({ executablePath, channel: 'moz-firefox', firefoxUserPrefs: { 'network.dns.disabled': true } }),
};

/** A real browser. `errors` collects what its console and its pages report. */
export async function openBrowser(context, { program = 'chromium', ...options } = {}) {
  needs(context, program);
  const browser = await LAUNCHERS[program](execFileSync('which', [program], { encoding: 'utf8' }).trim());
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ locale: 'en-GB', viewport: WIDE, ...options });
  const errors = [];
  onTestFinished(async ({ task }) => {
    if (task.result.state === 'fail') console.log(page.url(), errors, await page.locator('body').ariaSnapshot());
  });
  page.setDefaultTimeout(20_000);
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));

  const byRole =
    (role) =>
    (name, within = page) =>
      within.getByRole(role, { name, exact: true });
  return {
    page,
    errors,
    dialog: page.getByRole('dialog').last(),
    link: byRole('link'),
    press: (name, within) => byRole('button')(name, within).click(),
    sees: (text, within = page) => within.getByText(text).first().waitFor(),
    async fill(fields, within = page) {
      for (const [label, value] of Object.entries(fields)) await within.getByLabel(label, { exact: true }).fill(value);
    },
    /** What axe calls serious or worse, and whether the page is wider than the screen. */
    async faults() {
      if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
      const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
      const overflows = await page.evaluate('document.documentElement.scrollWidth > innerWidth');
      return [
        ...violations
          .filter(({ impact }) => /serious|critical/.test(impact))
          .map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html}`),
        ...(overflows ? [`${page.url()} scrolls sideways`] : []),
      ];
    },
  };
}

/** A browser in which this user is signed in, at this page. */
export async function signedIn(context, { platform, url }, user, path, options) {
  const browser = await openBrowser(context, options);
  await browser.page.goto(await platform.signInLink(user.id));
  await browser.page.getByRole('navigation').first().waitFor();
  const open = (wanted) => browser.page.goto(`${url}/#/${wanted}`);
  await open(path);
  return { ...browser, open };
}
