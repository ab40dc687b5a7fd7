import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { isObject, type JsonObject } from '../../src/base/json.ts';

/** A command for the running device: the JSON body of a POST to its control socket. */
export const controlRequest = z.discriminatedUnion('command', [
  z.object({ command: z.literal(['status', 'stop', 'tools', 'listen', 'mute', 'unmute', 'doctor']) }),
  /** `samples` are mono, 16-bit and at our rate, in base64. */
  z.object({ command: z.literal(['ask-aloud', 'hear']), samples: z.string() }),
  z.object({ command: z.literal('call'), tool: z.string(), args: z.custom<JsonObject>(isObject) }),
  z.object({ command: z.literal('ask'), text: z.string() }),
  z.object({
    command: z.literal('wait'),
    event: z.string(),
    where: z.record(z.string(), z.string()),
    after: z.number().optional(),
  }),
]);
export type ControlRequest = z.output<typeof controlRequest>;
export type ControlReply = { value: unknown } | { error: string };

/** Longer socket paths are cut short in silence: 107 bytes on Linux, 103 on macOS. */
const MAX_SOCKET_PATH = 103;

export function controlSocketPath(stateDir: string): string {
  const path = join(stateDir, 'control.sock');
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH) return path;
  return join(tmpdir(), `linxbox-${createHash('sha256').update(stateDir).digest('hex').slice(0, 16)}.sock`);
}
