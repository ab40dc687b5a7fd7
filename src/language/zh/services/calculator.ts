import nzh from 'nzh';
import type { ServiceText } from '../../en/services/index.ts';

/** 两 is a unit after a number or 几, and 千 begins the units 千克 and 千米. */
const IN_WORDS =
  /(?:(?<![几少零一二三四五六七八九十\d])两|[零一二三四五六七八九十]|(?<!\d)[百万亿]|千(?![克米卡焦]))+(?:点[零一二三四五六七八九]+)?/g;
const N = String.raw`(\d+(?:\.\d+)?|√?\((?:[^()]|\([^()]*\))*\))`;
const pattern = (source: string): RegExp => new RegExp(source.replaceAll('#', N), 'g');

export const calculator: ServiceText['calculator'] = {
  help: '算数和换算单位（“三加五等于几”）',
  inDigits: (text) =>
    text
      .replace(/算一[算下]|一下|一共/g, '')
      .replace(/一半/g, '50%')
      .replace(/百分之/g, '100分之')
      // 一百二 is 120, and 三万五 is 35000.
      .replace(
        /[百千万][一二三四五六七八九](?![十百千万亿点])/g,
        (end) => end + { 百: '十', 千: '百', 万: '千' }[end[0] as '百'],
      )
      .replace(IN_WORDS, (words) => String(nzh.cn.decodeS(words.replaceAll('两', '二'))))
      .replace(/([\d.]+)([万亿])/g, (_, count, scale) => String(count * (scale === '万' ? 1e4 : 1e8)))
      .replace(/(\d+)(斤|两|米|公里|小时)半/g, '$1.5$2')
      .replace(/半/g, '0.5')
      .replace(/(负|零下)(?=\d)/g, '-')
      .replace(/(摄氏|华氏)(-?[\d.]+)度/g, '$2$1度')
      .replace(/多少度(?=摄氏|华氏)/g, '多少'),
  operations: [
    [pattern('#分之#'), '($2/$1)'],
    [pattern('#%'), '($1/100)'],
    [pattern('根号下?#|#的?(?:算术)?平方根|#开(?:平?方|根号)'), '√($1$2$3)'],
    [pattern('#的?立方根'), '($1^(1/3))'],
    [pattern('#的#次方根'), '($1^(1/$2))'],
    [pattern('#的?平方'), '($1^2)'],
    [pattern('#的?立方'), '($1^3)'],
    [pattern('#的#次[方幂]?'), '($1^$2)'],
    [pattern('#的阶乘'), '$1!'],
    [pattern('#[和与跟]#(?:的和|之和|相加)'), '($1+$2)'],
    [pattern('#[和与跟]#(?:的差|之差|相减)'), '($1-$2)'],
    [pattern('#[和与跟]#(?:的乘?积|相乘)'), '($1*$2)'],
    [pattern('#[和与跟]#(?:的商|相除)'), '($1/$2)'],
    [pattern('#[元块]?打(\\d)折'), '$1*0.$2'],
    [pattern('#[元块]?打(\\d\\d)折'), '$1*0.$2'],
    [pattern('#的#倍'), '$1*$2'],
    [/(?<=[\d)])的(?=\()/g, '*'],
    [/再?加上?/g, '+'],
    [/再?减[去掉]?/g, '-'],
    [/再?乘[以上]?/g, '*'],
    [/再?除以?/g, '/'],
  ],
  howMany: /(多少|几)个?$/,
  one: '个?',
  units: {
    mm: ['毫米'],
    cm: ['厘米', '公分'],
    m: ['米', '公尺'],
    km: ['公里', '千米'],
    inch: ['英寸'],
    foot: ['英尺'],
    yard: ['码'],
    mile: ['英里'],
    nmi: ['海里'],
    li: ['里'],
    chi: ['尺'],
    cun: ['寸'],
    mg: ['毫克'],
    g: ['克'],
    kg: ['公斤', '千克'],
    tonne: ['吨'],
    ounce: ['盎司'],
    pound: ['磅'],
    jin: ['斤'],
    liang: ['两'],
    ml: ['毫升'],
    liter: ['升'],
    'cubic meter': ['立方米'],
    teaspoon: ['茶匙'],
    tablespoon: ['汤匙'],
    cup: ['杯'],
    pint: ['品脱'],
    gallon: ['加仑'],
    'square meter': ['平方米', '平米'],
    'square foot': ['平方英尺'],
    'square kilometer': ['平方公里', '平方千米'],
    acre: ['英亩'],
    hectare: ['公顷'],
    mu: ['亩'],
    celsius: ['摄氏度', '摄氏', '°c'],
    fahrenheit: ['华氏度', '华氏', '°f'],
    kelvin: ['开尔文'],
    second: ['秒'],
    minute: ['分钟'],
    hour: ['小时'],
    day: ['天'],
    week: ['周', '星期'],
    year: ['年'],
    'km/h': ['公里每小时'],
    mph: ['英里每小时'],
    'm/s': ['米每秒'],
    kilocalorie: ['千卡', '大卡'],
    kJ: ['千焦'],
  },
  amount: (number, [name]) => `${number}${name}`,
  equals: (from, to) => `${from}等于${to}。`,
  result: (value) => `等于${value}。`,
  noSum: '我没听出算式。',
  noResult: '这个算不出结果。',
  noUnits: '我没听出两个我认识的单位。',
  otherKind: '这两个单位不能互相换算。',
};
