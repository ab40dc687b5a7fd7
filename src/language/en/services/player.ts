export const player = {
  help: 'control the sound ("pause", "next", "volume 40", "stop")',
  idle: 'Nothing is playing.',
  unknown: 'I cannot see what this device is doing.',
  oneOfTwo: 'Give either a level or a change.',
  range: 'The volume goes from 0 to 100.',
  untitled: 'something with no title',
  playing: (track: string): string => `This is ${track}.`,
  paused: (track: string): string => `This is ${track}. It is paused.`,
  volume: (level: number): string => `The volume is ${level}.`,
};
