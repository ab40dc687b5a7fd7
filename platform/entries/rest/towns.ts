import { z } from 'zod';
import { messageOf } from '../../../src/base/errors.ts';
import { ApiError, noSuch } from '../../base/errors.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import type { OpenMeteo } from '../../services/common/open-meteo.ts';
import { type Route, route } from './route.ts';

const town = z.object({ name: z.string(), region: z.string(), country: z.string() });
export type Town = z.output<typeof town>;

export function townRoute(meteo: OpenMeteo, calls: Limit): Route {
  return route({
    method: 'GET',
    path: '/v1/town',
    summary: "Tell which town the weather would be told for, with this as an agent's home",
    query: z.object({ name: z.string().trim().min(1).max(200) }),
    data: town,
    async handle({ account, query }) {
      await calls.take(account.id);
      const found = await meteo.find(query.name).catch((error) => {
        throw new ApiError(502, 'town search failed', messageOf(error));
      });
      if (!found) throw noSuch('town', query.name);
      return { name: found.name, region: found.admin1, country: found.country };
    },
  });
}
