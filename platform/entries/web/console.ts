import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import send from '@fastify/send';
import type { FastifyInstance } from 'fastify';
import type { PlatformSettings } from '../../base/settings.ts';
import { baseUrlOf } from '../../http/app.ts';
import { httpsRequired, isExposed } from '../../http/plain-http.ts';
import type { TlsListener } from '../../http/tls.ts';

/** The Content Security Policy. Only logos and radio streams may come from other hosts. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' data: http: https:",
  "media-src 'self' data: http: https:",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const HEADERS = {
  'Content-Security-Policy': POLICY,
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-cache',
};

const FILES = {
  '/': 'index.html',
  '/console.js': 'main.js',
  '/console.css': 'main.css',
  '/icon.svg': 'icon.svg',
  '/icon.png': 'icon.png',
  '/manifest.webmanifest': 'manifest.webmanifest',
  '/chunks/:name': 'chunks/',
};

/** The console's files, from the build. All that it does goes through the public API. */
export function addConsoleRoutes(app: FastifyInstance, settings: PlatformSettings, tls: TlsListener): void {
  for (const [url, file] of Object.entries(FILES)) {
    app.route<{ Params: { name?: string } }>({
      method: ['GET', 'HEAD'],
      url,
      async handler(request, reply): Promise<unknown> {
        // A sign-in form on plain HTTP would send the password before it could be refused.
        const mayBeProxied =
          settings.publicUrl?.startsWith('https:') && request.hostname === new URL(settings.publicUrl).hostname;
        if (url === '/' && !mayBeProxied && isExposed(request, settings)) {
          const secureUrl = tls.urlAt(baseUrlOf(request, { ...settings, publicUrl: undefined }));
          if (!secureUrl || request.headers['x-forwarded-proto']) throw httpsRequired(secureUrl);
          return reply.redirect(`${secureUrl}/`, 307);
        }
        const root = dirname(createRequire(import.meta.url).resolve('#console'));
        const { statusCode, headers, stream } = await send(
          request.raw,
          `${file}${encodeURIComponent(request.params.name ?? '')}`,
          { root, cacheControl: false },
        );
        return reply
          .status(statusCode)
          .headers({ ...headers, ...HEADERS })
          .send(stream);
      },
    });
  }
}
