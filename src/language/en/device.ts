import type { DeviceText, LauncherText } from '../device-types.ts';

export const device: DeviceText = {
  wakePhrase: 'Hello Linxbox',
  stopPhrases: ['stop', 'stop the music', 'stop the alarm', 'stop the timer', 'stop playing'],
  stopHint: ' Stop. Stop the music.',
  alarms: {
    timer: 'Time is up.',
    alarm: 'This is your alarm.',
    missed: (what) => `While I was off, this was due: ${what}`,
  },
  pairing: {
    code: (digits) => `My pairing code is ${digits}. Type it in the console.`,
    paired: 'I am paired.',
    noPlatform: 'I cannot find a platform on this network. I keep looking.',
  },
  turn: { unreachable: 'I cannot reach the platform.', failed: 'Sorry, I got no answer.' },
  events: {
    started: 'Playing',
    finished: 'Finished',
    stopped: 'Stopped',
    failed: 'Could not play',
    paused: 'Paused',
    resumed: 'Resumed',
    volume: 'Volume',
    role: 'Role',
    ownRole: "the agent's own",
    skipped: 'Skipped',
    received: 'Received',
    code: 'Pairing code',
    listening: 'Listening…',
    wakeReady: 'To talk to it, say',
    muted: 'Microphone off',
    unmuted: 'Microphone on',
  },
};

export const launcher: LauncherText = {
  welcome: (url) =>
    `Linxbox is ready, with its platform at ${url}\nType "play some music", "播放夜上海", "stop" or "help". Ctrl-D quits.`,
  consoleLink: (link) => `This link signs you in to the console, once. Type "console" for another: ${link}`,
  certificate: (fingerprint) =>
    `A browser warns of the certificate, as the platform made it itself. Go on if its SHA-256 fingerprint is ${fingerprint}`,
  voiceReady: 'Press Enter to speak instead.',
  voiceNeedsModels: 'To speak to it, first run: npm start -- models pull',
  commands: { console: ['console'], quit: ['exit', 'quit'] },
};
