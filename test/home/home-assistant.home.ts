// Needs HOME_ASSISTANT_PYTHON: a Python that has Home Assistant. docs/architecture.md says how to install one.
import { expect, test, vi } from 'vitest';
import { ROOT, startProgram } from '../support/binaries.ts';
import { signedIn } from '../support/browser.ts';
import { expectTalk } from '../support/house.ts';
import { closedPort } from '../support/http.ts';
import { startWithModel, toolCall } from '../support/model.ts';
import { startPlatform } from '../support/platform.ts';
import { tempDir } from '../support/system.ts';

async function startHome() {
  const [port, python] = [await closedPort(), process.env.HOME_ASSISTANT_PYTHON ?? 'python3'];
  const home = startProgram(python, [`${ROOT}test/home/home_assistant.py`, tempDir(), String(port)]);
  const token = await vi.waitUntil(() => home.output.stdout.trim(), { timeout: 90_000 });
  const header = { Authorization: `Bearer ${token}` };
  const stateOf = async (id) => (await fetch(`http://127.0.0.1:${port}/api/states/${id}`, { headers: header })).json();
  return { url: `http://127.0.0.1:${port}/api/mcp`, header, stateOf };
}

test("its owner signs in at a real Home Assistant's page, and a model gets the home's names", {
  timeout: 180_000,
}, async (context) => {
  const [{ url, stateOf }, started] = [await startHome(), await startWithModel()];
  const { user, model } = started;
  const config = { sse: { url, header: { Authorization: '' } } };
  const instance = await user.ok('POST', '/v1/mcps', { mcp_id: 'home-assistant', name: 'Home', desc: '', config });
  await user.bind(instance);
  const { page, press, sees } = await signedIn(context, started, user, `services/${instance.id}`);
  await press('Sign in');
  await page.locator('input[name=username]').fill('ann');
  await page.locator('input[name=password]').fill('correct horse');
  await page.keyboard.press('Enter');
  await sees('The platform keeps its tokens encrypted');

  const turnOff = ({ tools }) => tools.map((tool) => tool.function.name).find((name) => name.endsWith('HassTurnOff'));
  model.next = [(body) => [toolCall(turnOff(body), { name: 'Kitchen Lights' })], ['It is off.']];
  const { ask } = await user.speaker();
  await ask('we have finished cooking, so nobody needs light in there');
  // Home Assistant marks the tool as destructive, since it also unlocks doors.
  await ask('yes');
  expect([model.told('system')[0], (await stateOf('light.kitchen_lights')).state]).toEqual([
    expect.stringMatching(/<server name="Home">.*Kitchen Lights.*Living Room/s),
    'off',
  ]);
});

test('a real Home Assistant does what is said, with no model', { timeout: 180_000 }, async () => {
  const { url, header, stateOf } = await startHome();
  const user = await (await startPlatform({ allowPrivateUpstreams: true })).addUser('ann');
  const instance = await user.subscribe('Home', { url, transport_type: 1, header });
  await user.bind(instance, await user.builtin('linx-player'), await user.builtin('linx-music'));
  const bedroom = await user.speaker('bedroom');
  for (const [said, id, wanted] of [
    ['turn off the kitchen lights', 'light.kitchen_lights', { state: 'off' }],
    ['打开厨房的灯', 'light.kitchen_lights', { state: 'on' }],
    ['lights on', 'light.bed_light', { state: 'on' }],
    ['关灯', 'light.bed_light', { state: 'off' }],
    ["it's too dark in here", 'light.bed_light', { state: 'on' }],
    ['set the ceiling lights to 100 percent', 'light.ceiling_lights', { attributes: { brightness: 255 } }],
    ['dim the lights in the living room', 'light.ceiling_lights', { attributes: { brightness: 191 } }],
    ['make the kitchen lights red', 'light.kitchen_lights', { attributes: { rgb_color: [255, 0, 0] } }],
    ['把厨房的灯调成蓝色', 'light.kitchen_lights', { attributes: { rgb_color: [0, 0, 255] } }],
    ['activate the movie night scene', 'light.ceiling_lights', { attributes: { brightness: 26 } }],
    ['set the thermostat to 22 degrees', 'climate.heatpump', { attributes: { temperature: 22 } }],
    ['把空调调到二十四度', 'climate.heatpump', { attributes: { temperature: 24 } }],
    ['switch off the decorative lights', 'switch.decorative_lights', { state: 'off' }],
    ['turn on the living room fan', 'fan.living_room_fan', { state: 'on' }],
    ['close the bedroom curtains', 'cover.bedroom_curtains', { state: expect.stringMatching(/^clos/) }],
    ['turn off all the lights', 'light.office_rgbw_lights', { state: 'off' }],
  ])
    expect([said, await bedroom.ask(said), await stateOf(id)]).toMatchObject([
      said,
      expect.stringMatching(/^(Done|好了)/),
      wanted,
    ]);

  await expectTalk(
    bedroom,
    `are the kitchen lights on → Kitchen Lights is off.
    turn on the cellar lights → Home Assistant shows me nothing like cellar lights…
    open the garage door → Shall I do this: …Garage Door…
    no → OK, I will not.`,
  );
  await bedroom.ask('turn off the front door');
  await bedroom.ask('yes');
  expect([(await stateOf('lock.front_door')).state, (await stateOf('cover.garage_door')).state]).toEqual([
    'locked',
    'closed',
  ]);
});
