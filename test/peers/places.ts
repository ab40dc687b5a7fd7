import { ROOT } from '../support/binaries.ts';

const PEERS = `${ROOT}node_modules/.cache/peers`;

export const PYTHON = `${PEERS}/venv/bin/python`;
export const NODE_22 = `${PEERS}/node_modules/node22/bin/node`;
export const CONFORMANCE = `${PEERS}/node_modules/.bin/conformance`;
export const INSPECTOR = `${PEERS}/node_modules/.bin/mcp-inspector`;
export const OIDC_PROVIDER = `${PEERS}/node_modules/oidc-provider/lib/index.js`;
