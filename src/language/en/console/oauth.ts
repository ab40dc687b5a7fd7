export const oauth = {
  // Signing in to a server.
  needed: 'Sign-in needed',
  expired: 'Sign-in expired',
  neededAbout: 'Its tools work once you have signed in at its own site. You come back here afterwards.',
  signIn: 'Sign in',
  useOwnApp: 'Use my own OAuth app',
  ownAppAbout: "Register an OAuth app at the server's site with this callback URL, and fill in what that gives you.",
  clientId: 'Client ID',
  clientSecret: 'Client secret',
  signedIn: 'Signed in',
  signedInAbout: 'The platform keeps its tokens encrypted, and renews them.',
  signOut: 'Sign out of it',
  signOutQuestion: 'Sign out of this server?',
  signOutWarning: 'Its tools stop working for every agent, until you sign in again.',
  failed: 'The sign-in did not finish',
  backToService: 'Back to the service',

  // Letting a client in.
  giveUrl:
    'For a client that can sign in, such as Claude, give it only this URL. It sends you here to choose an agent.',
  consentTitle: 'A client asks for an agent',
  consentQuestion: (client: string): string => `Let ${client} use an agent?`,
  consentAbout: (account: string): string =>
    `It can then call all of that agent's tools as ${account}, without asking you here. You can revoke that on the agent's page.`,
  goesToSite: 'Access goes to the site ',
  goesToProgram: 'Access goes to a program on this device, at ',
  nameFrom: (host: string): string => `Its name comes from ${host}. Allow it only if you started this yourself.`,
  nameUnchecked: 'It chose its own name. Allow it only if you started this yourself.',
  agent: 'Agent',
  allow: 'Allow',
  refuse: 'Refuse',
  makeAgentFirst: 'Make an agent first, and then try again.',
  decided: 'Go on in the client',
  grantAbout: (host: string, time: string): string => `Signed in at ${host}, ${time}`,
};
