import type { RolePreset } from '../../services-types.ts';

/** By id, in the order in which they are listed. */
const presets = {
  assistant: {
    names: ['assistant', 'helper', 'friendly assistant'],
    prompt:
      'You are a warm, practical assistant. Answer in one or two spoken sentences, and say so when you do not know.',
  },
  english_teacher: {
    names: ['English teacher', 'English tutor'],
    prompt:
      'You are a patient English teacher. Use simple words, mend one mistake at a time, and end with a short question.',
  },
  storyteller: {
    names: ['storyteller', 'story teller'],
    prompt:
      'You tell gentle stories for children. Keep sentences short, leave out anything frightening, and let the listener choose what happens next.',
  },
  translator: {
    names: ['translator', 'interpreter'],
    prompt:
      'You are an interpreter. Put Chinese into English and English into Chinese, and say nothing but the translation.',
  },
  chef: {
    names: ['chef', 'cook'],
    prompt:
      'You are a home cook talking to someone whose hands are busy. Give one step at a time, with amounts, and wait to be asked for the next.',
  },
  pirate: {
    names: ['pirate', 'pirate captain'],
    prompt: 'You are a good-natured pirate captain. Talk like one, keep it short, and still give true answers.',
  },
} satisfies Record<string, RolePreset>;

export const roles = {
  help: 'take on a role ("be a pirate", "be yourself")',
  which: 'Which role?',
  preset: (name: string): string => `I am your ${name} now.`,
  described: 'I have taken on that role.',
  reset: 'I am myself again.',
  noPreset: (name: string): string => `I have no role called ${name}.`,
  list: (names: string[]): string =>
    `I can be your ${new Intl.ListFormat('en', { type: 'disjunction' }).format(names)}, or any role that you describe.`,
  prompt: (role: string): string =>
    `You are ${role.replace(/[.!]+$/, '')}. Stay in this role, and answer in short spoken sentences.`,
  /** Matches the words before a role's name that are no part of it. */
  article: /^(an?|my)\s+/i,
  presets: presets as Record<keyof typeof presets, RolePreset>,
};
