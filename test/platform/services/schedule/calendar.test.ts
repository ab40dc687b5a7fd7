import { test } from 'vitest';
import { expectTalk, house } from '../../../support/house.ts';

test('dates and holidays are told', async () => {
  await expectTalk(
    await house(),
    `what's the date on Friday → That is Friday, January 4, 2030, in 2 days.
    what day of the week is the twenty second of May → That is Wednesday, May 22, 2030, in 140 days.
    明天星期几 → 明天是2030年1月3日星期四。
    when is Easter → Easter is on Sunday, April 21, 2030, in 109 days.
    when is Thanksgiving → Thanksgiving in the US is on Thursday, November 28, 2030…
    中秋节是哪天 → 中秋节是2030年9月12日星期四，还有253天。
    哪天清明节 → 清明是2030年4月5日…
    冬至是几号 → 冬至是2030年12月22日…
    腊八节是几号 → 腊八节是2030年1月11日…`,
  );
});

test.for([
  ['2027-02-06', '丁未羊年正月初一'],
  ['2025-07-25', '乙巳蛇年闰六月初一'],
])('%s is %s in the lunar calendar', async ([date, lunar]) => {
  await expectTalk(await house({ now: `${date}T02:00:00Z` }), `今天农历几号 → …是农历${lunar}。`);
});

test('the time is told for a city, a state, a country or a zone', async () => {
  await expectTalk(
    await house(),
    `what time is it in Tokyo → In Tokyo it is 11 AM on Wednesday, January 2. That is 1 hour ahead of here.
    what time is it in London → In London it is 2 AM…
    what time is it in London, Ontario → …9 PM on Tuesday…
    what time is it in Portland Maine → …9 PM on Tuesday…
    what's the time in California → …6 PM on Tuesday…
    what time is it in India → …7:30 AM on Wednesday…
    what time is it in Narnia → I could not find a place called Narnia.
    if it's 9 am in London what time is it in New York → 9 AM in London is 4 AM in New York.
    纽约现在几点 → 纽约现在是1月1日星期二晚上9点。比这里慢13小时。
    日本现在几点 → 日本现在是1月2日星期三上午11点。…
    武汉现在几点 → 武汉现在是1月2日星期三上午10点。`,
  );
});
