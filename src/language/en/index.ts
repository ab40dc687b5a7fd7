export { en as console } from './console/index.ts';
export { device, launcher } from './device.ts';
export { learned } from './learned.ts';
export { en as rules } from './rules/grammar.ts';
export { alarmFailed } from './services/alarm-failed.ts';
export { services } from './services/index.ts';
export { speech } from './speech.ts';
