// A member's WebSockets, as the platform serves them.
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { createWebSocketStream, type WebSocket } from 'ws';
import { isObject, parseJson } from '../../../src/base/json.ts';
import { type Func, MAX_FUNCS } from '../../../src/linx/funcs.ts';
import { GROUP_PING_MS } from '../../../src/playback/group.ts';
import { planFunc } from '../../../src/playback/plan.ts';

/** Between two pings. A Snapcast client sends only its hello and time requests, and a member a result's funcs. */
const [MAX_AUDIO_BYTES, MAX_REQUESTS] = [64 << 10, 2 * MAX_FUNCS];
/** Each of these may start a decoder. */
const MAX_MOVES = 30;
const MAX_UNREAD_BYTES = 1 << 20;

/** Ends a socket whose other end has missed two pings, or reads nothing. */
export function keepAlive(socket: WebSocket): void {
  let unanswered = 0;
  const timer = setInterval(() => {
    if (++unanswered > 2 || socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
    else socket.ping();
  }, GROUP_PING_MS);
  socket.on('pong', () => (unanswered = 0)).on('close', () => clearInterval(timer));
}

export function carryAudio(socket: WebSocket, snapserver: Socket): void {
  const spend = allowance(socket, MAX_AUDIO_BYTES);
  const stream = createWebSocketStream(socket).on('data', ({ length }: Buffer) => spend(length));
  pipeline(snapserver, stream, snapserver, () => socket.terminate());
}

export function readRequests(socket: WebSocket, run: (func: Func, ahead: number | undefined) => unknown): void {
  const [spend, spendMove] = [allowance(socket, MAX_REQUESTS), allowance(socket, MAX_MOVES)];
  socket.on('message', (data) => {
    const request = spend(1) && parseJson(String(data));
    if (!isObject(request)) return;
    const step = planFunc(request.func);
    if (!('run' in step) || (step.run.name !== 'linx_enqueue' && !spendMove(1))) return;
    run(step.run, Number.isInteger(request.ahead) ? Math.max(0, Number(request.ahead)) : undefined);
  });
}

/** Gives a function that counts, and ends the socket when more than `most` comes within one ping's time. */
function allowance(socket: WebSocket, most: number): (amount: number) => boolean {
  let [spent, since] = [0, performance.now()];
  return (amount) => {
    if (performance.now() - since > GROUP_PING_MS) [spent, since] = [0, performance.now()];
    spent += amount;
    if (spent > most) socket.terminate();
    return spent <= most;
  };
}
