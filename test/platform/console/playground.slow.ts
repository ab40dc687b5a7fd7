import { expect, test } from 'vitest';
import { signedIn } from '../../support/browser.ts';
import { gate, startWithModel, toolCall } from '../../support/model.ts';
import { toolServer } from '../../support/upstreams.ts';
import { scriptedAudioApi } from '../../support/voice.ts';

async function openPlayground(context, names = []) {
  const audio = await scriptedAudioApi();
  const started = await startWithModel(audio.tts);
  const [{ user }, door] = [started, await toolServer('door', names)];
  await user.bind(await user.subscribe('Door', door.url), await user.builtin('linx-schedule'));
  const browser = await signedIn(context, started, user, `agents/${user.agent.id}`);
  const send = (text) => browser.fill({ Message: text }).then(() => browser.press('Send'));
  const ran = () => door.received.filter(({ method }) => method === 'tools/call').map(({ params }) => params.name);
  return { ...started, ...browser, audio, send, ran };
}

test("a reply shows and sounds as it comes, a model's failure has its cause, and a timer rings on another page", async (context) => {
  const { model, audio, link, press, send, sees, errors } = await openPlayground(context);
  const rest = gate();
  model.next = [['Once there was a fox. ', rest, 'It slept.']];
  await send('tell me a story');
  await sees('Once there was a fox.');
  await expect.poll(() => audio.said.length).toBe(1);
  rest.open();
  await sees('Once there was a fox. It slept.');
  await expect.poll(() => audio.said.map(({ input }) => input.trim())).toEqual(['Once there was a fox.', 'It slept.']);

  model.next = [(_body, response) => void response.writeHead(401).end('{"error":{"message":"bad key"}}')];
  await send('tell me another story');
  await sees(/chat model failed\. The server refused the key/);

  await send('set a timer for 3 seconds');
  await sees('as long as this tab stays open');
  await link('Lists').click();
  await sees('Your timer is up.');
  await press('Silence');
  expect(errors).toEqual([]);
});

test('the approval card shows the call that will run, and offers to ask again once it has expired', async (context) => {
  const { page, model, press, send, sees, ran } = await openPlayground(context, ['look', 'unlock']);
  await page.clock.install();
  const card = page.getByRole('region', { name: 'Asks first' }).last();
  const unlock = toolCall('unlock', { side: 'front' }, 'b', 1);
  model.next = [[toolCall('look', {}, 'a'), unlock], [unlock], ['It is open.']];
  await send('see who is there and let them in');
  expect(await card.innerText()).toMatch(/^Door\s+unlock\s+\{\s+"side": "front"/);
  await page.clock.fastForward(180_000);
  await sees('This question has expired');
  await press('Ask again');
  await press('Approve');
  await sees('It is open.');
  expect(ran()).toEqual(['look', 'unlock']);
});
