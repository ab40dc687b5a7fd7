import type { Town } from '../../../../entries/rest/towns.ts';
import { ApiError, hasReason, query, request } from '../../api.ts';
import { strings } from '../../preferences.ts';

/** Throws for a town that is not known. Otherwise it gives what to say once it is saved: which town was found. */
export async function checkTown(name: string | undefined): Promise<string | undefined> {
  if (!name) return undefined;
  try {
    const town = await request<Town>('GET', `/town${query({ name })}`);
    return strings().agents.townFound([...new Set([town.name, town.region, town.country])].filter(Boolean).join(', '));
  } catch (error) {
    if (hasReason(error, 'no_such_town')) throw new ApiError(error.reason, '', { field: 'home' });
    return strings().agents.townUnchecked;
  }
}
