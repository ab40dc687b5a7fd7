import { once } from 'node:events';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { toSamples } from '../../src/audio/wav.ts';
import { describeIssues, messageOf, UserError } from '../../src/base/errors.ts';
import { type JsonObject, parseJson } from '../../src/base/json.ts';
import { removeLeftovers } from '../../src/base/leftovers.ts';
import type { Logger } from '../../src/base/log.ts';
import { oneLine } from '../../src/base/text.ts';
import type { Events } from '../state/events.ts';
import { type ControlReply, type ControlRequest, controlRequest, controlSocketPath } from './protocol.ts';

/** What the commands need of the running device. What a method returns is sent to the CLI as JSON. */
export interface ControlTarget {
  readonly calls: { tools(): Promise<JsonObject[]> };
  readonly voice: { ask(samples: Int16Array, signal: AbortSignal): Promise<JsonObject> };
  readonly controls: { hear(samples: Buffer): Promise<void>; listen(): void; setMuted(muted: boolean): Promise<void> };
  readonly events: Pick<Events, 'wait' | 'beginRequest'>;
  status(): object;
  stop(): void;
  diagnose(): Promise<object>;
  call(tool: string, args: JsonObject, signal: AbortSignal): Promise<JsonObject>;
  ask(text: string, signal: AbortSignal): Promise<JsonObject>;
}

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

  serve(device: ControlTarget, log: Logger): void {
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

async function answer(
  device: ControlTarget,
  request: IncomingMessage,
  response: ServerResponse,
  log: Logger,
): Promise<void> {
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

async function run(device: ControlTarget, request: ControlRequest, signal: AbortSignal): Promise<unknown> {
  if (['call', 'ask', 'ask-aloud'].includes(request.command)) device.events.beginRequest();
  switch (request.command) {
    case 'status':
      return device.status();
    case 'stop':
      device.stop();
      return null;
    case 'doctor':
      return device.diagnose();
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

/** Takes the state folder, and builds what uses it. If that fails, the folder is free again. */
export async function withStateDir<Built>(stateDir: string, build: (control: ControlServer) => Built): Promise<Built> {
  let control: ControlServer | undefined;
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    control = await ControlServer.listen(stateDir);
    removeLeftovers(stateDir);
    return build(control);
  } catch (error) {
    await control?.close();
    if (error instanceof UserError || (control && !(error instanceof Error && 'syscall' in error))) throw error;
    throw new UserError(
      `--state-dir ${stateDir} cannot be used (${messageOf(error)}). Name a folder that you can write to.`,
    );
  }
}
