import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { codeOf, messageOf } from '../../src/base/errors.ts';
import { writeJson } from '../../src/base/long-integer.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';
import { MAX_UNREAD_BYTES } from '../../src/mcp/wire/event-stream.ts';
import { MAX_MESSAGE_BYTES, parseMessage, readMessage, tooLarge } from '../../src/mcp/wire/messages.ts';
import type { LinkTransport } from '../../src/mcp/wire/transport.ts';
import type { CommandServer } from '../settings/servers-file.ts';

const GRACE_MS = 1000;

/**
 * A stdio server, run with no shell. It gets a process group of its own, which is ended whole: the SDK's transport
 * ends only its child, and behind `npx` or `sh` the real server would live on, holding its GPIO pin.
 */
export class CommandTransport implements LinkTransport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  failure: LinkError | undefined;

  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #started: Promise<unknown>;
  readonly #closed: Promise<unknown>;
  #unfinishedLine = '';

  constructor(server: CommandServer) {
    const { command, args, cwd } = server;
    // Our own settings hold tokens.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('LINX_'));
    const env = { ...Object.fromEntries(inherited), ...server.env };
    const child = spawn(command, args, { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'inherit'] });
    this.#child = child;
    this.#closed = new Promise((resolve) => child.once('close', resolve));
    this.#started = once(child, 'spawn').catch((error) => {
      throw new Error(`the command "${command}" cannot be started: ${startFault(server, error)}`);
    });
    child.on('exit', (code, signal) =>
      this.#end(new LinkError('dropped', `the command "${command}" exited with ${signal ?? code}`)),
    );
    child.stdin?.on('error', () => {}); // Its exit tells of it.
    child.stdout?.setEncoding('utf8').on('data', (chunk) => this.#read(chunk));
  }

  async start(): Promise<void> {
    await this.#started;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const { stdin } = this.#child;
    if (stdin.writableLength > MAX_UNREAD_BYTES) this.#end(new LinkError('silent', 'the server stopped reading'));
    if (this.failure) throw this.failure;
    stdin.write(`${writeJson(message)}\n`);
  }

  async close(): Promise<void> {
    if (this.#child.pid === undefined) return;
    this.#child.stdin.end();
    for (const signal of ['SIGTERM', 'SIGKILL']) {
      await Promise.race([this.#closed, sleep(GRACE_MS, undefined, { ref: false })]);
      try {
        process.kill(-(this.#child.pid as number), signal);
      } catch {
        break; // The group is empty.
      }
    }
    await Promise.race([this.#closed, sleep(GRACE_MS, undefined, { ref: false })]);
    this.#child.stdout.destroy();
  }

  #read(chunk: string): void {
    if (this.failure) return;
    const lines = chunk.split('\n');
    lines[0] = this.#unfinishedLine + lines[0];
    if (lines[0].length > MAX_MESSAGE_BYTES) {
      this.#end(tooLarge());
      return;
    }
    this.#unfinishedLine = lines.pop() ?? '';
    for (const line of lines) {
      // Many servers also print for people, and log in JSON.
      const message = line.includes('"jsonrpc"') && readMessage(parseMessage(line));
      if (message) this.onmessage?.(message);
    }
  }

  #end(cause: LinkError): void {
    if (this.failure) return;
    this.failure = cause;
    this.onclose?.();
  }
}

function startFault({ command, cwd }: CommandServer, error: unknown): string {
  if (cwd && !existsSync(cwd)) return `its cwd ${cwd} does not exist`;
  if (codeOf(error) === 'EACCES') return 'it is not executable';
  if (codeOf(error) !== 'ENOENT') return messageOf(error);
  return /\s/.test(command) ? 'it was not found. Give its arguments apart from it' : 'it was not found';
}
