import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { codeOf, messageOf, UserError } from '../../src/base/errors.ts';
import type { ControlReply, ControlRequest } from './protocol.ts';
import { controlSocketPath } from './protocol.ts';

export class DeviceAbsent extends UserError {}

/** Sends one command to the device that runs in `stateDir`. */
export async function sendCommand<T>(stateDir: string, command: ControlRequest, signal?: AbortSignal): Promise<T> {
  let reply: ControlReply;
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request({ socketPath: controlSocketPath(stateDir), method: 'POST', agent: false, signal }, resolve)
        .on('error', reject)
        .end(JSON.stringify(command));
    });
    reply = (await json(response)) as ControlReply;
  } catch (error) {
    throw explain(error, stateDir);
  }
  if ('error' in reply) throw new UserError(reply.error);
  return reply.value as T;
}

function explain(error: unknown, stateDir: string): UserError {
  switch (codeOf(error)) {
    case 'ENOENT':
    case 'ECONNREFUSED':
      return new DeviceAbsent(
        `No device is running in ${stateDir}. Start one with "linx-device run", or check --state-dir.`,
      );
    case 'ECONNRESET':
    case 'EPIPE':
      return new DeviceAbsent('The device stopped before it answered.');
    case 'EACCES':
      return new UserError(`The device in ${stateDir} belongs to another user. Run this command as that user.`);
    case 'ABORT_ERR':
      return new UserError(`The device in ${stateDir} did not answer in time.`);
    default:
      return new UserError(`The device in ${stateDir} cannot be reached: ${messageOf(error)}`);
  }
}
