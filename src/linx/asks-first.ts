import { isObject, type JsonObject } from '../base/json.ts';
import { wordsOfName } from '../base/secret-names.ts';

/** Verbs that mark a risky tool anywhere in its name, also with their object joined on, as in `sendmail`. */
const ACTS =
  /^(delet|remov|eras|purg|destroy|uninstall|unlock|disarm|send|execut)(?!(e?d|e?rs?|ors?|ions?)$)|^(del|rm|rmdir|wipes?|pays?|buys?|exec|eval|evaluate|repl|interpreter)$/;
/** Verbs that mark a risky tool only when they lead, as they are also nouns: `get_order` is harmless. */
const MAY_ACT =
  /^(drop|clear|truncate|orders?|purchase|checkout|payments?|transfer|refund|post|publish|tweet|reply|email|sms|shell|bash|trash)$/;
const READS = /^(get|list|search|find|read|fetch|query|check|show|view|count|describe|lookup|track|sort)$/;
/** These end the name of a tool that only tells about an order or a payment. */
const NOUN_ONLY =
  /^(order|purchase|payment|transfer|refund|email|sms)s? (status|history|details?|info|list|count|search|lookup)$/;
const PHRASES = /\b(check out|open (the )?(\w+ )?(door|lock|gate|garage))\b/;
const RUNS = /^(run|runs)$/;
const CODE = /^(code|commands?|cmd|scripts?|programs?|python|javascript|js|sql|terminal)$/;

const ACTS_ZH =
  /删|刪|移除|清空|清除|抹除|销毁|卸载|解锁|解鎖|开锁|開鎖|开门|撤防|发送|發送|发(邮件|短信|消息|微信|红包)|(执行|运行|執行).{0,10}(代码|代碼|命令|脚本|程序)/;
const MAY_ACT_ZH = /支付|付款|缴费|转账|轉帳|退款|购买|購買|下单|下單|订购|预订|点餐|点外卖|发布|群发/;
const READS_ZH = /查询|查看|获取|列出|搜索|读取|(记录|状态)$/;

/** Whether a tool asks first when its owner has not said. `name` is what its own server calls it. */
export function asksByDefault(name: string, { annotations, title }: JsonObject): boolean {
  const hints = isObject(annotations) ? annotations : {};
  if (hints.readOnlyHint === true || hints.destructiveHint === false) return false;
  // In MCP, a tool that writes is destructive unless it says otherwise.
  if (hints.destructiveHint === true || hints.readOnlyHint === false) return true;
  return [name, title, hints.title].some((text) => typeof text === 'string' && soundsRisky(text.slice(0, 200)));
}

export function hasHints({ annotations }: JsonObject): boolean {
  return (
    isObject(annotations) &&
    [annotations.readOnlyHint, annotations.destructiveHint].some((hint) => typeof hint === 'boolean')
  );
}

/** Whether a name or title says that its tool deletes, pays, orders, sends, unlocks or runs code. */
function soundsRisky(text: string): boolean {
  const words = wordsOfName(text.replace(/\p{Script=Han}+/gu, ' '));
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (has(ACTS) || (has(RUNS) && has(CODE)) || PHRASES.test(words.join(' ')) || ACTS_ZH.test(text)) return true;
  // Whichever comes first is the verb: `clear_list` acts, and `list_orders` reads.
  const verb = words.findIndex((word) => MAY_ACT.test(word) || READS.test(word));
  const acts = MAY_ACT.test(words[verb] ?? '') && !NOUN_ONLY.test(words.slice(verb).join(' '));
  return acts || (MAY_ACT_ZH.test(text) && !READS_ZH.test(text));
}
