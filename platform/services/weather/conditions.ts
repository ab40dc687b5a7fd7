import type { ServiceText } from '../../../src/language/en/services/index.ts';
import type { Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';

/** The WMO weather codes of each kind of sky. */
const SKIES: [codes: number[], sky: keyof ServiceText['weather']['skies']][] = [
  [[0], 'clear'],
  [[1], 'mostlyClear'],
  [[2], 'partlyCloudy'],
  [[3], 'overcast'],
  [[45, 48], 'fog'],
  [[51, 53, 55], 'drizzle'],
  [[56, 57, 66, 67], 'freezingRain'],
  [[61], 'lightRain'],
  [[63], 'rain'],
  [[65], 'heavyRain'],
  [[71, 77], 'lightSnow'],
  [[73], 'snow'],
  [[75], 'heavySnow'],
  [[80, 81], 'showers'],
  [[82], 'heavyShowers'],
  [[85, 86], 'snowShowers'],
  [[95], 'thunderstorms'],
  [[96, 99], 'thunderstormsWithHail'],
];

/** The upper ends of the bands of the US air quality index. Anything higher is hazardous. */
const AIR_BANDS: [max: number, band: keyof ServiceText['weather']['airBands']][] = [
  [50, 'good'],
  [100, 'moderate'],
  [150, 'unhealthyForSensitivePeople'],
  [200, 'unhealthy'],
  [300, 'veryUnhealthy'],
];

export function skyOf(code: number | null | undefined, language: Language): string | undefined {
  const sky = SKIES.find(([codes]) => codes.includes(code ?? -1))?.[1];
  return sky && SERVICE_TEXT[language].weather.skies[sky];
}

export function isFalling(what: 'rain' | 'snow', code: number | null | undefined): boolean {
  const sky = SKIES.find(([codes]) => codes.includes(code ?? -1))?.[1] ?? '';
  return /snow/i.test(sky) ? what === 'snow' : what === 'rain' && /rain|drizzle|showers|thunder/i.test(sky);
}

export function bandOf(aqi: number, language: Language): string {
  return SERVICE_TEXT[language].weather.airBands[AIR_BANDS.find(([max]) => aqi <= max)?.[1] ?? 'hazardous'];
}
