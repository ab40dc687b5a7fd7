import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import { UserError } from '../../src/base/errors.ts';
import { printable } from '../../src/base/text.ts';
import type { LauncherText } from '../../src/language/device-types.ts';
import { LAUNCHER_TEXT } from '../../src/language/packs.ts';

/** Whether the line is one of the prompt's own commands, in any language. */
export function isCommand(name: keyof LauncherText['commands'], line: string): boolean {
  return Object.values(LAUNCHER_TEXT).some(({ commands }) => commands[name].includes(line.toLowerCase()));
}

/** The lines that the user types or pipes in, and output that does not trample the one being typed. */
export class Prompt {
  readonly isInteractive: boolean = process.stdin.isTTY === true && process.stderr.isTTY === true;
  #input: Interface | undefined;

  print(line: string, stream: NodeJS.WriteStream = process.stdout): void {
    const typing = this.isInteractive ? this.#input : undefined;
    if (typing) {
      clearLine(process.stderr, 0);
      cursorTo(process.stderr, 0);
    }
    stream.write(`${line}\n`);
    typing?.prompt(true);
  }

  /** Resolves at the end of input, or at Ctrl-C. Piped lines wait for the turn before; typed ones interrupt it. */
  async run(turn: (text: string) => Promise<unknown>, onEnter: () => void): Promise<void> {
    const input = createInterface({
      input: process.stdin,
      ...(this.isInteractive && { output: process.stderr, prompt: '> ' }),
    });
    this.#input = input.on('SIGINT', () => input.close()).on('close', () => (this.#input = undefined));
    let latest: Promise<unknown> | undefined;
    if (this.isInteractive) input.prompt();
    for await (const line of input) {
      if (isCommand('quit', line.trim())) break;
      if (this.isInteractive) this.#input?.prompt();
      if (line.trim() === '' && this.isInteractive) onEnter();
      if (line.trim() === '') continue;
      const taken: Promise<unknown> = turn(line.trim()).catch((error) => {
        if (!(error instanceof UserError)) throw error;
        // A turn that a newer one cancelled needs no message.
        if (latest === taken) this.print(printable(error.message), process.stderr);
      });
      latest = taken;
      if (!this.isInteractive) await taken;
    }
    latest = undefined;
    if (this.isInteractive) process.stderr.write('\n');
  }

  close(): void {
    this.#input?.close();
    process.stdin.destroy();
  }
}
