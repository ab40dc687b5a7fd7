import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { PlatformSettings } from '../../base/settings.ts';
import { baseUrlOf, folderOf } from '../../http/app.ts';
import { openApiOf } from './openapi.ts';
import type { Route } from './route.ts';

const POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

const START = `SwaggerUIBundle({
  url: new URL('../openapi.json', document.currentScript.src).href,
  dom_id: '#api',
  validatorUrl: null,
});`;

function page(folder: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Linxbox API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${folder}/ui.css">
<div id="api"></div>
<script src="${folder}/ui.js"></script>
<script src="${folder}/start.js"></script>
</html>`;
}

/** `/openapi.json`, and Swagger UI at `/docs`. The page's files are in the build, and load only when asked for. */
export function addDocsRoutes(app: FastifyInstance, routes: readonly Route[], settings: PlatformSettings): void {
  const add = (url: string, type: string, text: (request: FastifyRequest) => Promise<string>): void => {
    app.get(url, async (request, reply) =>
      reply
        .type(`${type}; charset=utf-8`)
        .header('Content-Security-Policy', POLICY)
        .send(await text(request)),
    );
  };
  app.get('/openapi.json', async (request) => openApiOf(routes, baseUrlOf(request, settings)));
  add('/docs', 'text/html', async (request) => page(folderOf(request, 'docs')));
  add('/docs/start.js', 'text/javascript', async () => START);
  add('/docs/ui.js', 'text/javascript', async () => (await import('swagger-ui-dist/swagger-ui-bundle.js?raw')).default);
  add('/docs/ui.css', 'text/css', async () => (await import('swagger-ui-dist/swagger-ui.css?raw')).default);
}
