import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import { VERSION } from '../../../src/base/version.ts';
import { ID, type Route } from './route.ts';

const refusal = z.object({
  code: z.int().describe('612, 613 or 614, or else the HTTP status'),
  msg: z.string().describe('Fixed, for programs'),
  detail: z.string().describe('The cause, for people'),
  reason: z.string().describe('The cause, for programs'),
  field: z.string().optional().describe("The path of the body's field that is wrong"),
  limit: z.number().optional().describe('The bound that the field passes'),
  names: z.array(z.string()).optional().describe('What the cause is about'),
});

/** The REST routes in OpenAPI 3.1, from the schemas that check their requests. */
export function openApiOf(routes: readonly Route[], baseUrl: string): JsonObject {
  const paths: Record<string, JsonObject> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Linxbox', version: VERSION, description: 'Get an API key in the console, under Account.' },
    servers: [{ url: baseUrl }],
    security: [{ apiKey: [] }],
    paths,
    components: {
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
      responses: { refusal: { description: 'A refusal', content: jsonOf(refusal, 'output') } },
    },
  };
}

function operationOf({ method, path, summary, access, body, query, data }: Route): JsonObject {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string', pattern: ID.source },
  }));
  const fields = (query ? schemaOf(query, 'input').properties : {}) as Record<string, JsonObject>;
  const inQuery = Object.entries(fields).map(([name, { description, ...schema }]) => ({
    name,
    in: 'query',
    description,
    schema,
  }));
  const envelope = z.object({ code: z.literal(0), msg: z.literal('success'), data });
  return {
    operationId: `${method}${path.slice('/v1'.length)}`.toLowerCase().replace(/\W+/g, '_'),
    tags: [path.split('/')[2]],
    summary,
    ...(access === 'open' && { security: [] }),
    parameters: [...inPath, ...inQuery],
    ...(body && { requestBody: { required: true, content: jsonOf(body, 'input') } }),
    responses: {
      200: { description: 'Success', content: jsonOf(envelope, 'output') },
      default: { $ref: '#/components/responses/refusal' },
    },
  };
}

function jsonOf(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  return { 'application/json': { schema: schemaOf(schema, io) } };
}

function schemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io,
    // Objects are left open, as later versions add fields.
    override({ jsonSchema }): void {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return rest;
}
