import { expect, test } from 'vitest';
import { expectTalk, house } from '../../support/house.ts';

test.for(
  Object.entries({
    '"cancel that" at a question leaves an earlier action alone': `wake me at 7 → …
      set a timer → For how long?
      cancel that → OK, I will not.
      list my alarms → You have one: …`,
    'a correction keeps the items that it repeats': `add milk and eggs to my shopping list → …
      no, milk and bread → …
      read my shopping list → On your shopping list: milk; bread.`,
    'a corrected reminder with no time replaces the first': `remind me to call Ann → …When shall I remind you?
      no, call Bob → …
      never mind → …
      read my list → On your list: call Bob.`,
    'a moved alarm can be corrected': `wake me at 7 am → …
      change my 7 am alarm to 8 → …8 AM…
      no, 8:30 → …8:30 AM…
      list my alarms → You have one: …8:30 AM…`,
    "a request for the home, or a routine's phrase, is no answer": `add something to my list → What shall I add?
      turn off the lights → That needs Home Assistant…
      add something to my list → What shall I add?
      good night → Good night…
      read my list → Your list is empty.`,
    'a cleared list is named, and a new list can be undone': `add tea to my shopping list → …
      clear my list → Shall I…
      yes → Your shopping list is empty.
      create a list called camping → …
      undo → I have undone that.
      read my camping list → …no…`,
    'a length is asked for': `set a timer → For how long?
      ten minutes → Okay, I have set your timer for 10 minutes.
      set a timer → For how long?
      five → Okay, I have set your timer for 5 minutes.`,
    'a time is asked for': `定个闹钟 → 定在几点？
      七点 → 已设好今天晚上7点的闹钟。
      set an alarm for tomorrow → For what time?
      half past six → Okay, I have set your alarm for 6:30 AM tomorrow.`,
    'one of several is chosen by its time, its place or "all"': `wake me at 7 → …
      wake me at 8 → …
      wake me at 9 → …
      wake me at 6 → …
      cancel the alarm → There are several: …Which one, or all?
      8 am → I have cancelled your alarm for 8 AM tomorrow.
      取消闹钟 → 有好几个：…
      第二个 → 已取消明天早上7点的闹钟。
      cancel the alarm → There are several…
      all → I have cancelled all 2.`,
    'a question is asked again once, and then dropped': `set a timer → For how long?
      banana → Sorry, I did not catch that. For how long?
      banana → …
      ten minutes → …
      list my timers → You have no timers.`,
    '"never mind" and another request drop a question': `add something to my list → What shall I add?
      never mind → OK, I will not.
      add something to my list → What shall I add?
      what time is it → It is 10 AM…
      定个闹钟 → 定在几点？
      算了 → 好的，不执行。
      read my list → Your list is empty.`,
    '"say that again" repeats, and keeps a question open': `say that again → I have not said anything yet.
      set a timer → For how long?
      say that again → For how long?
      a minute → Okay, I have set your timer for 1 minute.
      再说一遍 → Okay, I have set your timer for 1 minute.`,
    'a reminder with no time waits on the list until it gets one': `remind me to phone Bob → I put "phone Bob" on your list. …When shall I remind you?
      tomorrow at 3 → Okay, I have set your reminder for 3 PM tomorrow, phone Bob.
      read my list → Your list is empty.`,
    'a follow-up changes the day or the place': `what's the weather in Austin Texas → Now in Austin…
      and tomorrow? → Tomorrow in Austin: light rain…
      what about in London → Tomorrow in London…
      and how are you → That needs a chat model…
      杭州天气怎么样 → 杭州现在…
      明天呢 → 杭州明天小雨…
      上海呢 → 上海明天小雨…
      那周六北京呢 → 北京市周六晴…`,
    'a correction replaces what was set': `set an alarm for 8 am → …8 AM tomorrow.
      no, 7 not 8 → Okay, I have set your alarm for 7 AM tomorrow.
      不对，是六点半 → 已设好明天早上6点30分的闹钟。
      list my alarms → You have one: alarm for 6:30 AM tomorrow.
      timer for ten minutes → …
      no, 15 → Okay, I have set your timer for 15 minutes.
      list my timers → You have one: timer for 15 minutes…`,
    'a correction that fails takes nothing back': `set an alarm for 11 am today → …11 AM today.
      no, 9 am → That time has passed.
      list my alarms → You have one: alarm for 11 AM today.`,
    'an item follows on, and is corrected': `add broccoli to my grocery list → I put "broccoli" on your shopping list.
      and carrots → I put "carrots" on your shopping list.
      no, I said parrots → I put "parrots" on your shopping list.
      no thanks → OK.
      and what time is it → It is 10 AM…
      read my list → On your shopping list: broccoli; parrots.`,
    '"undo" takes back the last change, once': `undo → There is nothing that I can undo.
      wake me at 7 on weekdays → …
      cancel the alarm → I have cancelled…
      what time is it → …
      undo → I have undone that.
      undo → There is nothing that I can undo.
      list my alarms → You have one: alarm for 7 AM on weekdays.
      volume 20 → 
      撤销 → 已撤销。
      what's the volume → The volume is 70.`,
    '"undo" brings a list back': `add tea and jam to my shopping list → …
      clear my shopping list → Shall I…
      yes → Your shopping list is empty.
      undo → I have undone that.
      read my shopping list → On your shopping list: tea; jam.`,
    "a calendar's event becomes a reminder": `schedule a meeting with Tom tomorrow at 3 → Okay, I have set your reminder for 3 PM tomorrow, a meeting with Tom.`,
    'what cannot be served names what would serve it': `be a storyteller → I am your storyteller now.
      tell me a story → That needs a chat model. An admin can set one in the console, under Settings.
      send an email to Ann → I cannot call, or send or read messages…
      去机场怎么走 → …地图或出行服务。
      don't stop → OK.`,
  }),
)('%s', async ([, script]) => {
  await expectTalk(await house(), script);
});

test('a turn that must ask names the tool that waits, and calls nothing', async () => {
  const { user } = await house({ rooms: [] });
  expect(await user.chat('set a timer')).toMatchObject({ pending: { name: 'set_timer' }, calls: [], funcs: [] });
});

test('a service that is not bound is named', async () => {
  const { user } = await house({ rooms: [] });
  await user.bind(await user.builtin('linx-player'));
  expect((await user.chat('is it going to rain later')).reply).toBe(
    'That needs the service linx-weather. Bind it to this agent in the console.',
  );
});

test('a direct call is told nothing of questions or undoing', async () => {
  const client = await (await house({ rooms: [] })).user.client();
  const results = await Promise.all(
    [{}, { seconds: 5 }].map((args) => client.callTool({ name: 'set_timer', arguments: args })),
  );
  expect(results.map(({ _meta }) => _meta)).toEqual([undefined, undefined]);
});
