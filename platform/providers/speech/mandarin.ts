import nzh from 'nzh';
import { pinyin } from 'pinyin-pro';

const pairs = (table: string): Map<string, string> =>
  new Map(table.split(/\s+/).map((pair) => pair.split('=') as [string, string]));

/** Pinyin in the phonetic letters that Kokoro was trained on. A star is the tone's place. */
const INITIALS = pairs('b=p p=pʰ m=m f=f d=t t=tʰ n=n l=l g=k k=kʰ h=x j=ʨ q=ʨʰ x=ɕ zh=ꭧ ch=ꭧʰ sh=ʂ r=ɻ z=ʦ c=ʦʰ s=s');
const FINALS = pairs(
  `a=a* o=wo* e=ɤ* er=ɚ* ai=ai* ei=ei* ao=au* ou=ou* an=a*n en=ə*n ang=a*ŋ eng=ə*ŋ ong=ʊ*ŋ n=ə*n ng=ə*ŋ
  i=i* ia=ja* io=jɔ* ie=je* iao=jau* iu=jou* iou=jou* ian=jɛ*n in=i*n iang=ja*ŋ ing=i*ŋ iong=jʊ*ŋ
  u=u* ua=wa* uo=wo* uai=wai* ui=wei* uei=wei* uan=wa*n un=wə*n uen=wə*n uang=wa*ŋ ueng=wə*ŋ
  ü=y* üe=ɥe* üan=ɥɛ*n ün=y*n`,
);
const TONES = ['', '→', '↗', '↓', '↘'];
const words = new Intl.Segmenter('zh', { granularity: 'word' });

/** Chinese characters as phonetic letters, with a space between words. */
export function mandarinPhonemes(characters: string): string {
  // Neighbours decide a character's reading, so the pinyin is looked up before the text is split into words.
  const syllables = pinyin(characters, { toneType: 'num', type: 'array' }).map(syllablePhonemes);
  return [...words.segment(characters)]
    .map(({ segment }) => syllables.splice(0, [...segment].length).join(''))
    .join(' ');
}

function syllablePhonemes(written: string): string {
  const full = written
    .replace(/^yu/, 'ü')
    .replace(/^yi?/, 'i')
    .replace(/^wu?/, 'u')
    .replace(/(?<=^[jqx])u/, 'ü');
  const [, initial = '', final = '', tone = '0'] = /^([zcs]h|[^aeiouü](?=[aeiouü]))?(\D*)(\d)?$/.exec(full) ?? [];
  const rest = final === 'i' && /^[zcsr]/.test(initial) ? 'ɨ*' : (FINALS.get(final) ?? '');
  return (INITIALS.get(initial) ?? '') + rest.replace('*', TONES[Number(tone)] ?? '');
}

/** A Chinese text with its numbers, times and units written as they are said. */
export function spellNumbers(text: string): string {
  const digitByDigit = (digits: string): string => digits.replace(/\d/g, (digit) => nzh.cn.encodeS(digit));
  return text
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
    .replace(/\b0?(\d{1,2}):(\d\d)\b/g, (_, hour, minute) =>
      minute === '00' ? `${hour}点` : `${hour}点${minute.replace(/^0/, '零')}分`,
    )
    .replace(/(?<=\d) ?[-~] ?(?=\d)/g, '到')
    .replace(/(?<![a-z\d])-(?=\d)/gi, '负')
    .replace(/([\d.]+) ?%/g, '百分之$1')
    .replace(/ ?°C?/g, '度')
    .replace(/\b\d{4}(?= ?年)|\d{9,}|(?<![\d.])0\d+/g, digitByDigit)
    .replace(/(?<![\d.第] ?)2(?= ?(?:[个点首条天次度秒]|分钟|小时))/g, '两')
    .replace(/\d+(?:\.\d+)?/g, (number) => nzh.cn.encodeS(number, { tenMin: true }));
}
