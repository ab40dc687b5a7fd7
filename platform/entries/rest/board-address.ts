import { z } from 'zod';
import { isLoopbackUrl } from '../../../src/base/text.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { TlsListener } from '../../http/tls.ts';
import { type Route, route } from './route.ts';

export interface BoardAddressParts {
  settings: PlatformSettings;
  tls: TlsListener;
  /** Where other machines reach the platform, leaving its TLS port aside. */
  plainUrl(): string;
}

export function boardAddressRoute({ settings, tls, plainUrl }: BoardAddressParts): Route {
  return route({
    method: 'GET',
    path: '/v1/board-address',
    summary: "Tell the OTA address to type into a Xiaozhi board's Wi-Fi page",
    data: z.object({ ota_url: z.string(), is_local: z.boolean().describe('Only this machine can reach it') }),
    async handle({ baseUrl }) {
      // A board trusts no certificate that the platform made itself.
      const isUntrusted = tls.urlAt(baseUrl) === baseUrl && !settings.tlsCert;
      const isLocal = isLoopbackUrl(new URL(baseUrl));
      const url = new URL(`${isUntrusted || isLocal ? plainUrl() : baseUrl}/xiaozhi/ota/`);
      if (!isLocal && !settings.publicUrl) url.hostname = new URL(baseUrl).hostname;
      return { ota_url: url.href, is_local: isLoopbackUrl(url) };
    },
  });
}
