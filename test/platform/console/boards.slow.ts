import { expect, test } from 'vitest';
import { FakeBoard } from '../../../scripts/bench/board/fake-board.ts';
import { startForBoards } from '../../support/boards.ts';
import { NARROW, signedIn } from '../../support/browser.ts';

test('a board is led to its code, and its card tells that it sleeps and is not encrypted', async (context) => {
  const started = await startForBoards(context);
  const { page, dialog, press, fill, sees, faults } = await signedIn(context, started, started.user, 'speakers', {
    viewport: NARROW,
    timezoneId: 'Asia/Tokyo',
  });
  await page.getByText('I have a Xiaozhi ESP32 board').click();
  const board = new FakeBoard(await page.getByText('/xiaozhi/ota/').innerText());
  await press('Pair a speaker');
  await fill({ Code: (await board.check()).activation.code, Name: 'Desk' }, dialog);
  await press('Pair', dialog);
  await sees('Desk is paired');
  await sees(/^Asleep$/);
  await sees('Its link is not encrypted');
  expect([await faults(), (await board.check()).server_time.timezone_offset]).toEqual([[], 540]);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/board.png`, fullPage: true });
  await fill({ 'Words to announce': 'Dinner' });
  await page.keyboard.press('Enter');
  await sees('The board is asleep.');

  await board.connect();
  await sees(/^Online$/);
  await page.getByRole('slider').fill('25');
  await expect.poll(() => board.tools.volume).toBe(25);
  await press('Speaker settings');
  await dialog.getByLabel('Language').selectOption('zh');
  await press('Save', dialog);
  await expect.poll(async () => (await started.user.ok('GET', `/v1/devices/${board.mac}`)).state.language).toBe('zh');
  board.socket.close();
});
