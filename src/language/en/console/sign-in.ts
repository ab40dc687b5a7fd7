export const signIn = {
  noAdmin: 'There is no admin yet. To create one, open the link that the platform printed when it started.',
  title: 'Sign in',
  lostPassword: 'No password, or lost it? On the server, run ',
  welcome: 'Welcome',
  setupAbout: 'Create the admin of this platform.',
  createAdmin: 'Create admin',
  passwordHint: 'At least 8 characters',
  signingIn: 'Signing in…',
  withPassword: 'Sign in with a password',
  orTypeConsole: ', or after npm start, type "console" at its prompt.',
};
