declare module 'node-record-lpcm16' {
  import type { ChildProcessWithoutNullStreams } from 'node:child_process';

  interface Options {
    recorder: string;
    device: string;
    sampleRate: number;
  }
  const recorder: { record(options: Options): { process: ChildProcessWithoutNullStreams } };
  export default recorder;
}
