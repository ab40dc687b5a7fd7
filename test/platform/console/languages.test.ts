import { expect, test } from 'vitest';
import { signedIn } from '../../support/browser.ts';
import { startPlatform } from '../../support/platform.ts';

test('a browser whose language has no pack shows English until another is chosen', async (context) => {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  const path = `agents/${ann.agent.id}/settings`;
  const { page, press, sees } = await signedIn(context, started, ann, path, { locale: 'fr-FR' });
  const voices = () => page.locator('.field:has([name^="voice."]) label').allTextContents();
  await expect.poll(voices).toEqual(['English voice', 'Chinese voice']);
  await press('中文');
  await expect.poll(voices).toEqual(['英文声音', '中文声音']);
  await page.reload();
  await sees('角色提示词');
  expect(await page.locator('html').getAttribute('lang')).toBe('zh-CN');
});
