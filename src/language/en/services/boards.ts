/** What the platform says through a Xiaozhi board, or of one. */
export const boards = {
  activation: 'Type this code in the Linxbox console:',
  mayBeAsleep: (minutes: number): string =>
    `But this speaker sleeps, and can wait only ${minutes} minutes for an alarm. If it is asleep then, it will not ring, and will tell you later.`,
  isAsleep:
    'But that speaker is asleep. Unless somebody is talking to it then, it will not ring, and will tell you later.',
  missed: (time: string, label: string): string =>
    `I was asleep, and missed an alarm on ${time}${label ? `: ${label}` : ''}.`,
  waiting: 'Waiting for the alarm',
  tooManyStreams: 'Too many of your speakers are playing. Stop one of them first.',
  cannotPlay: 'Sorry, I could not play that.',
  /** The wake words that come with the firmware. A board tells which it has heard, as if that had been typed. */
  wakeWords: ['Hi ESP', 'Alexa', 'Jarvis', 'Computer', 'Sophia', 'Mycroft', 'Hey Willow', 'Hi Wall E', 'Hi M Five'],
};
