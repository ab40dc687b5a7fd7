import type { FastifyInstance } from 'fastify';
import { type WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../../../src/base/errors.ts';
import { isOnPath } from '../../../src/base/launch.ts';
import { forbidden, invalidBody, unauthorized } from '../../base/errors.ts';
import { RateLimit } from '../../cluster/rate-limit.ts';
import type { Relay } from '../../cluster/relay.ts';
import { bearerOf } from '../../http/bearer.ts';
import { requireUpgrade, upgrade } from '../../http/upgrades.ts';
import { MONO } from '../../providers/playback/mixer.ts';
import type { Tokens } from '../../registry/accounts/tokens.ts';
import { normalMac } from '../../registry/devices/activations.ts';
import type { Board } from './board.ts';
import type { Boards } from './boards.ts';
import type { Hello } from './messages.ts';
import type { BoardParts } from './parts.ts';
import { Session } from './session.ts';
import { BoardSocket, CLOSE, Refusal } from './socket.ts';

/** Xiaozhi's own, and the hosted Linx's. */
export const SOCKET_PATHS = ['/xiaozhi/v1/', '/v1/ws/'];
/** The longest message is a list of tools. */
const MAX_MESSAGE_BYTES = 128 << 10;
/** For each board, in a minute. Each is about twice what a microphone that is always open sends. */
const [MAX_FRAMES, MAX_MIB, MAX_SOUND_SECONDS] = [6000, 4, 120];

/** The boards' WebSocket. A board's token opens this and nothing else. */
export function addSocketRoute(
  app: FastifyInstance,
  tokens: Tokens,
  boards: Boards,
  relay: Relay,
  parts: BoardParts,
): void {
  const server = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });
  const [frames, traffic, sound] = [
    new RateLimit(MAX_FRAMES, 'frames'),
    new RateLimit(MAX_MIB, 'MiB'),
    new RateLimit(MAX_SOUND_SECONDS, 'seconds of sound'),
  ];
  /** A board has one socket. After a Wi-Fi drop the old one lingers, so the newer wins. */
  const sockets = new WeakMap<Board, BoardSocket>();

  const serve = (webSocket: WebSocket, board: Board, token: string): void => {
    const { grant } = board;
    let session: Session | undefined;
    const onHello = async (hello: Hello): Promise<Session> => {
      // From here on, whatever revokes the token also closes this socket.
      await tokens.grantOf(token, ['board']);
      const audio = await openAudio(hello, parts);
      await board.gate.open();
      if (socket.isClosed) {
        audio.close();
        if (sockets.get(board) === socket) board.gate.close();
        throw new Error('the socket has closed');
      }
      session = new Session({
        board,
        socket,
        hello,
        audio,
        parts,
        countSound: (seconds) => sound.take(grant.tokenId, seconds),
      });
      return session;
    };
    sockets.get(board)?.close(CLOSE.normal, 'the board has opened a newer socket');
    const socket = new BoardSocket(webSocket, {
      count(bytes): void {
        frames.take(grant.tokenId);
        traffic.take(grant.tokenId, bytes / 2 ** 20);
      },
      onHello,
      onClose(): void {
        untrack();
        session?.end();
      },
    });
    const close = (): void => socket.close(CLOSE.policy, 'the board was unpaired or moved, or its account disabled');
    const untrack = parts.connections.addClient({ grant, speaker: undefined, announce() {}, close });
    sockets.set(board, socket);
  };

  for (const url of SOCKET_PATHS)
    app.get(url, async (request, reply) => {
      const { authorization, 'device-id': mac, 'protocol-version': version = '1' } = request.headers;
      const token = bearerOf(authorization);
      const { tokenId, device } = await tokens.grantOf(token, ['board']);
      if (mac && normalMac(String(mac)) !== device?.id.toLowerCase())
        throw forbidden('this token belongs to another board');
      if (version !== '1') throw invalidBody('Protocol-Version must be 1, in which a frame is bare audio');
      requireUpgrade(request);
      const node = relay.mayRelay(request) && (await boards.bring(device?.ref ?? ''));
      if (node) return relay.upgrade(node, request, reply);
      await parts.calls.take(`${tokenId} connect`);
      const board = boards.get(device?.ref ?? '');
      if (!board) throw unauthorized('the board was unpaired');
      upgrade(server, reply, (socket) => serve(socket, board, token));
    });
}

async function openAudio({ audio_params }: Hello, { audio, log }: BoardParts): ReturnType<BoardParts['audio']['open']> {
  try {
    if (!isOnPath('ffmpeg')) throw new Error('FFmpeg is missing. Run `sudo apt install ffmpeg`');
    return await audio.open(audio_params.format, MONO.rate);
  } catch (error) {
    log.error(`A board cannot be served: ${messageOf(error)}.`);
    throw new Refusal(CLOSE.fault, 'the platform lacks FFmpeg or libopus: see its log');
  }
}
