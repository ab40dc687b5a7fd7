import fc from 'fast-check';
import { awkwardText, json } from './property.ts';

/** A few JSON-RPC notifications, as they would come off the wire. */
export const notifications = fc
  .array(fc.record({ jsonrpc: fc.constant('2.0'), method: awkwardText, params: fc.record({ value: json }) }), {
    maxLength: 3,
  })
  .map((messages) => JSON.parse(JSON.stringify(messages)));

/** All that the code above a transport counts on. */
export const isMessage = ({ jsonrpc, method, result, error }) =>
  jsonrpc === '2.0' && (typeof method === 'string' || Boolean(result ?? error));
