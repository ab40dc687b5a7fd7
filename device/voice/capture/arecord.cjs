// A recorder for node-record-lpcm16. Its own gives audio 125 ms at a time, which would delay every end of speech.
// Under 64 ms, waking up for it would cost much of what listening does.

/** @param {{ device: string, sampleRate: number }} options @returns {{ cmd: string, args: string[] }} */
module.exports = ({ device, sampleRate }) => ({
  cmd: 'arecord',
  args: [
    ...['--quiet', '--file-type=raw', '--format=S16_LE', '--channels=1', `--rate=${sampleRate}`],
    ...['--period-time=64000', '--buffer-time=512000', `--device=${device}`],
  ],
});
