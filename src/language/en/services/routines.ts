import type { ShippedRoutine } from '../../services-types.ts';

export const routines: ShippedRoutine[] = [
  {
    id: 'good-morning',
    name: 'Good morning',
    phrases: ['good morning', 'start my day'],
    reply: 'Good morning.',
    requests: [
      'turn off do not disturb',
      'what time is it',
      "what's the weather",
      'what are my reminders today',
      "what's the news",
    ],
  },
  {
    id: 'good-night',
    name: 'Good night',
    phrases: ['good night', 'night night'],
    reply: 'Good night.',
    requests: ['pause the music', 'turn on do not disturb for 8 hours', 'list my alarms'],
  },
];
