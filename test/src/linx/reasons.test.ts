import { expect, test } from 'vitest';
import { faultReason } from '../../../src/linx/reasons.ts';

test.for([
  ['cannot reach http://a: connect ECONNREFUSED 127.0.0.1:9', 'connection_refused'],
  ['HTTP 401: your certificate of purchase has timed out', 'key_refused'],
  ['HTTP 500: upstream said HTTP 404', 'server_fault'],
  ['HTTP 400: the request exceeds the available context size', 'prompt_too_long'],
  ['HTTP 400: unknown field', 'request_refused'],
  ['cannot reach http://certificate.example/timeout: connect ECONNREFUSED 127.0.0.1:9', 'connection_refused'],
  ['"certificate" failed: HTTP 404', 'wrong_path'],
  [`HTTP 404: model 'smol' not found`, 'unknown_model'],
  ['HTTP 400: Model Not Exist', 'unknown_model'],
  ['HTTP 404: Not Found', 'wrong_path'],
  ['something else', undefined],
])('%s: the reason is ours, whatever the server or the user wrote', ([message, reason]) => {
  expect(faultReason(message)).toBe(reason);
});
