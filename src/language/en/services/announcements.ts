export const announcements = {
  help: 'call other speakers ("announce dinner is ready")',
  reached: (names: string[]): string => `Done on ${new Intl.ListFormat('en').format(names)}.`,
  missed: (names: string[]): string => `I could not reach ${new Intl.ListFormat('en').format(names)}.`,
  declined: (names: string[]): string => `${new Intl.ListFormat('en').format(names)} could not do that.`,
  noText: 'Tell me what to announce.',
  noSpeaker: (name: string): string => `You have no speaker called ${name}.`,
  none: 'You have no speakers.',
  noMusic: 'This agent has no music.',
  notAllowed: 'I am not allowed to do that on a speaker.',
  speakers: (names: string[]): string => `Your speakers: ${names.join('; ')}.`,
  offline: (name: string): string => `${name}, which is offline`,
  /** Matches what stands between a speaker's name and the message for it. */
  afterSpeakerName: /^[\s,:]*/,
};
