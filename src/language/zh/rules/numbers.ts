import { digits } from '../../rules-quantities.ts';

const CHINESE_DIGITS = '零一二三四五六七八九';
const CHINESE_PLACES: Record<string, number> = { 十: 10, 百: 100, 千: 1000 };

/** "35", "三十五", "一百". */
export function chineseNumber(text: string): number | undefined {
  // 两三 is "two or three", and 一百二 is 120.
  if (/[一二两三四五六七八九]{2}/.test(text)) return undefined;
  if (/百[一二三四五六七八九]$/.test(text)) return chineseNumber(`${text}十`);
  if (/千[一二三四五六七八九]$/.test(text)) return chineseNumber(`${text}百`);
  let total = 0;
  let lastPlace = Number.POSITIVE_INFINITY;
  let digit: number | undefined;
  for (const character of text.replaceAll('两', '二').replaceAll('〇', '零')) {
    const place = CHINESE_PLACES[character];
    if (place) {
      // 二十三十 is "twenty or thirty".
      if (place >= lastPlace) return undefined;
      lastPlace = place;
      total += (digit ?? 1) * place;
      digit = undefined;
    } else if (CHINESE_DIGITS.includes(character)) digit = (digit ?? 0) * 10 + CHINESE_DIGITS.indexOf(character);
    else return digits(text);
  }
  return text === '' ? undefined : total + (digit ?? 0);
}
