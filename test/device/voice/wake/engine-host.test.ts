import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Ears } from '../../../../device/voice/wake/engine-host.ts';
import { Graph } from '../../../../src/speech/whisper/graph.ts';
import { childrenOf, recordingLog, tempDir } from '../../../support/system.ts';

/** A real network with the VAD's inputs, which gives back what it gets. */
function echoingVad() {
  const [graph, file] = [new Graph(), join(tempDir(), 'vad.onnx')];
  graph.input('sr', 'INT64');
  graph.output('output', graph.input('input'));
  graph.output('stateN', graph.input('state'));
  writeFileSync(file, graph.bytes());
  return file;
}

test('each outage of the models is told, and is no fault once it is over', async () => {
  const [log, others] = [recordingLog(), childrenOf(process.pid, 'node')];
  const ears = new Ears({ vad: echoingVad(), wake: undefined, phrases: [] }, log);
  onTestFinished(() => ears.close());
  const working = () => expect.poll(() => ears.judge(new Int16Array(512))).toBe(0);
  for (const outages of [1, 2]) {
    await working();
    process.kill(
      childrenOf(process.pid, 'node').find((pid) => !others.includes(pid)),
      'SIGKILL',
    );
    await expect.poll(() => log.lines).toHaveLength(outages);
    expect(ears.fault).toBe('its process died (SIGKILL)');
  }
  await working();
  expect(ears.fault).toBeUndefined();
});
