import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EngineHost } from '../../../../device/voice/wake/engine-host.ts';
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
  const engines = new EngineHost({ vad: echoingVad(), wake: undefined, phrases: [] }, log);
  onTestFinished(() => engines.close());
  // The fallback gives only 0 or 1, so this answer is the model's.
  const working = () => expect.poll(() => engines.speechProbability(new Int16Array(512).fill(16_384))).toBe(0.5);
  for (const outages of [1, 2]) {
    await working();
    process.kill(
      childrenOf(process.pid, 'node').find((pid) => !others.includes(pid)),
      'SIGKILL',
    );
    await expect.poll(() => log.lines).toHaveLength(outages);
    expect(engines.fault).toBe('its process died (SIGKILL)');
  }
  await working();
  expect(engines.fault).toBeUndefined();
});
