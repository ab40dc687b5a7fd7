import type { Learned } from '../learned-types.ts';

/** `npm run train` writes the file. It is large, so it is read only once a sentence needs it. */
export async function learned(): Promise<Learned> {
  return (await import('./learned.json', { with: { type: 'json' } })).default;
}
