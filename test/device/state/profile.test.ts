import { expect, test } from 'vitest';
import { deviceWithEcho } from '../../support/device.ts';

const configure = (args) => ({ name: 'linx_configure', arguments: args });
const settingsOf = ({ device }) => {
  const { language, time_zone, wake } = device.status();
  return [language, time_zone, ...wake.phrases];
};

test('a choice takes effect at once and outlasts a restart, until its flag is changed', async () => {
  const first = await deviceWithEcho({ timeZone: 'UTC' });
  await first.run({ name: 'linx_alarm', arguments: { id: 'a', at: '2099-01-02T07:00' } });
  await first.run(configure({ language: 'zh', time_zone: 'Asia/Shanghai' }));
  expect([settingsOf(first), first.device.status().alarms[0].at]).toEqual([
    ['zh', 'Asia/Shanghai', '你好小灵'],
    '2099-01-01T23:00:00.000Z',
  ]);
  await first.run(configure({ wake_phrases: [' okay, COMPUTER', '小爱同学'] }));
  await first.close();
  const second = await deviceWithEcho({ stateDir: first.stateDir, timeZone: 'Europe/Paris' });
  expect(settingsOf(second)).toEqual(['zh', 'Europe/Paris', 'Okay Computer', '小爱同学']);
  await second.run(configure({ language: null, wake_phrases: null }));
  expect(settingsOf(second)).toEqual(['en', 'Europe/Paris', 'Hello Linxbox']);
});

test.for([
  [{ wake_phrases: ['hi'] }, /"hi" cannot be a wake phrase: use 2 to 8/],
  [{ time_zone: 'Mars/Olympus' }, /time_zone: use a name/],
])('%j changes nothing, and says why', async ([bad, reason]) => {
  const speaker = await deviceWithEcho({ timeZone: 'UTC' });
  await speaker.run(configure({ language: 'zh', ...bad }));
  expect([speaker.named('func.skipped')[0].reason, settingsOf(speaker)]).toEqual([
    expect.stringMatching(reason),
    ['en', 'UTC', 'Hello Linxbox'],
  ]);
});
