import type { Readable } from 'node:stream';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { type Budget, OverBudget } from '../base/budget.ts';

/** A body this short is not counted, as it arrives in about one read. */
const FREE_BYTES = 16 * 1024;

/** Counts bodies against their accounts' budgets while they arrive. A route names the account with `noteUploader`. */
export function meterUploads(app: FastifyInstance, budget: Budget): void {
  app.decorateRequest('uploader', '');
  app.addHook('preParsing', (request, _reply, body: Readable, done) => {
    const { 'content-length': length, 'transfer-encoding': encoding } = request.headers;
    const accountId = (encoding || Number(length) > FREE_BYTES) && request.getDecorator<string>('uploader');
    if (!accountId) return done();
    const holding = budget.holding(accountId);
    const count = (chunk: Buffer): void => {
      if (holding.tryGrow(chunk.length)) return;
      stop();
      // The body's reader listens for this, and answers with the refusal.
      if (body.listenerCount('error') > 0) body.emit('error', new OverBudget(budget));
    };
    const stop = (): void => {
      body.off('data', count);
      holding.release();
    };
    body.on('data', count).once('end', stop).once('close', stop);
    done();
  });
}

export function noteUploader(request: FastifyRequest, accountId: string): void {
  request.setDecorator('uploader', accountId);
}
