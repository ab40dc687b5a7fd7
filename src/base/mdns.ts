import type { EventEmitter } from 'node:events';
import type { Bonjour } from 'bonjour-service';

/** A multicast DNS socket. The library is loaded on demand, as a paired device never needs it. */
export async function openMdns(onError: (error: unknown) => void): Promise<Bonjour> {
  const { default: library } = await import('bonjour-service');
  const bonjour = new library.Bonjour({}, onError);
  // The library leaves its socket's errors unhandled.
  (bonjour as unknown as { server: { mdns: EventEmitter } }).server.mdns.on('error', onError);
  return bonjour;
}
