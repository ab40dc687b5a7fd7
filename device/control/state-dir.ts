import { mkdirSync } from 'node:fs';
import { messageOf, UserError } from '../../src/base/errors.ts';
import { removeLeftovers } from '../../src/base/leftovers.ts';
import { ControlServer } from './server.ts';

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
