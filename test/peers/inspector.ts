import { dirname } from 'node:path';
import { startProgram } from '../support/binaries.ts';
import { INSPECTOR, NODE_22 } from './places.ts';

/** Starts the Inspector's command line. A sign-in prints its page, and opens no browser of its own. */
export function startInspector(args) {
  const env = {
    PATH: `${dirname(NODE_22)}:${process.env.PATH}`,
    MCP_AUTO_OPEN_ENABLED: 'true',
    BROWSER: 'true',
    MCP_INSPECTOR_SECRET_STORE: 'file',
  };
  return startProgram(NODE_22, [INSPECTOR, '--cli', ...args], { env, input: '' });
}
