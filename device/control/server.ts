import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { toSamples } from '../../src/audio/wav.ts';
import { describeIssues, messageOf, UserError } from '../../src/base/errors.ts';
import { parseJson } from '../../src/base/json.ts';
import type { Logger } from '../../src/base/log.ts';
import { oneLine } from '../../src/base/text.ts';
import type { Device } from '../device.ts';
import { controlSocketPath } from './address.ts';
import { type ControlReply, type ControlRequest, controlRequest } from './protocol.ts';

/** The local socket through which the CLI talks to the running device. It is also the lock on the state folder. */
export class ControlServer {
  readonly #server: Server = createServer();

  static async listen(stateDir: string): Promise<ControlServer> {
    await requireUnused(stateDir);
    const path = controlSocketPath(stateDir);
    rmSync(path, { force: true });
    const control = new ControlServer();
    await once(control.#server.listen(path), 'listening');
    chmodSync(path, 0o600);
    return control;
  }

  serve(device: Device, log: Logger): void {
    this.#server.on('request', (request, response) => void answer(device, request, response, log));
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, 'close');
  }
}

async function requireUnused(stateDir: string): Promise<void> {
  if (!(await isAnswering(controlSocketPath(stateDir)))) return;
  throw new UserError(`A device is already running in ${stateDir}. Stop it, or give this one its own --state-dir.`);
}

async function isAnswering(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

async function answer(device: Device, request: IncomingMessage, response: ServerResponse, log: Logger): Promise<void> {
  // Ctrl-C at the CLI cancels its call.
  const gone = new AbortController();
  response.on('close', () => gone.abort());
  let reply: ControlReply;
  try {
    reply = { value: await run(device, await commandIn(request), gone.signal) };
  } catch (error) {
    if (!(error instanceof UserError)) log.error({ err: error }, 'A control command failed');
    reply = { error: messageOf(error) };
  }
  response.end(JSON.stringify(reply));
}

async function commandIn(request: IncomingMessage): Promise<ControlRequest> {
  const { data, error } = controlRequest.safeParse(parseJson(await text(request)));
  if (data) return data;
  throw new UserError(
    `The device knows no such command (${oneLine(describeIssues(error), 300)}). Restart it if it was upgraded.`,
  );
}

async function run(device: Device, request: ControlRequest, signal: AbortSignal): Promise<unknown> {
  switch (request.command) {
    case 'status':
      return device.status();
    case 'stop':
      device.stop();
      return null;
    case 'doctor':
      return device.examine();
    case 'tools':
      return device.calls.tools();
    case 'call':
      return device.call(request.tool, request.args, signal);
    case 'ask':
      return device.ask(request.text, signal);
    case 'ask-aloud':
      return device.voice.ask(toSamples(Buffer.from(request.samples, 'base64')), signal);
    case 'hear':
      return device.controls.hear(Buffer.from(request.samples, 'base64')).then(() => null);
    case 'listen':
      device.controls.listen();
      return null;
    case 'mute':
    case 'unmute':
      return device.controls.setMuted(request.command === 'mute').then(() => null);
    case 'wait':
      return device.events.wait(request, signal);
  }
}
