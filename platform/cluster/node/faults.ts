// How an error travels between nodes, so that its handler can still tell its kind.
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import { LinkError, type LinkFault, plainMessage } from '../../../src/mcp/wire/errors.ts';
import { ApiError } from '../../base/errors.ts';

export type Fault =
  | { kind: 'api'; status: number; envelope: ApiError['envelope']; retryAfterSeconds: number | undefined }
  | { kind: 'link'; message: string; fault: LinkFault }
  | { kind: 'rpc'; message: string; code: number; data: unknown }
  | { kind: 'other'; message: string };

export function faultOf(error: unknown): Fault {
  const message = plainMessage(error);
  if (error instanceof ApiError)
    return { kind: 'api', status: error.status, envelope: error.envelope, retryAfterSeconds: error.retryAfterSeconds };
  if (error instanceof LinkError) return { kind: 'link', message, fault: error.fault };
  const { code, data } = (error ?? {}) as Partial<McpError>;
  return typeof code === 'number' ? { kind: 'rpc', message, code, data } : { kind: 'other', message };
}

export function errorOf(fault: Fault): Error {
  if (fault.kind === 'link') return new LinkError(fault.fault, fault.message);
  if (fault.kind === 'rpc') return new McpError(fault.code, fault.message, fault.data);
  if (fault.kind === 'other') return new Error(fault.message);
  const { code, msg, detail, reason, ...particulars } = fault.envelope;
  const error = new ApiError(fault.status, msg, detail, code).because(reason, particulars);
  error.retryAfterSeconds = fault.retryAfterSeconds;
  return error;
}
