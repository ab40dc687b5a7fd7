export const announcements = {
  help: 'call other speakers ("announce dinner is ready")',
  reached: (names: string[]): string => `Done on ${new Intl.ListFormat('en').format(names)}.`,
  missed: (names: string[]): string => `I could not reach ${new Intl.ListFormat('en').format(names)}.`,
  declined: (names: string[]): string => `${new Intl.ListFormat('en').format(names)} could not do that.`,
  held: (names: string[]): string =>
    `It waits on ${new Intl.ListFormat('en').format(names)} until do not disturb ends.`,
  quiet: (duration: string | undefined): string =>
    `Do not disturb is on${duration ? ` for ${duration}` : ''}. Alarms will still ring.`,
  notQuiet: 'Do not disturb is off.',
  noText: 'What shall I announce?',
  noSpeaker: (name: string): string => `You have no speaker called ${name}.`,
  none: 'You have no speakers.',
  noMusic: 'This agent has no music.',
  notAllowed: 'I am not allowed to do that on a speaker.',
  install: (packages: string[]): string =>
    `To play in step, install ${packages.join(' and ')} on the platform's machine.`,
  installOn: (names: string[]): string =>
    `To play in step, install snapclient on ${new Intl.ListFormat('en').format(names)}.`,
  notTogether: (cause: string): string => `I could not play that in step: ${cause}.`,
  on: (name: string, said: string): string => `${name}: ${said || 'done.'}`,
  speakers: (names: string[]): string => `Your speakers: ${names.join('; ')}.`,
  offline: (name: string): string => `${name}, which is offline`,
  /** Matches what stands between a speaker's name and the message for it. */
  afterSpeakerName: /^[\s,:]*/,
};
