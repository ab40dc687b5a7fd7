import type { jsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/types.js';
import { z } from 'zod';
import { isObject, type JsonObject } from '../../base/json.ts';

/** Takes any result as it is. The SDK's typed calls reject a whole result for one unknown block or field. */
export const anyResult = z.custom<JsonObject>(isObject);

/**
 * For every SDK `Client` and `Server`. Left alone, each builds a schema compiler of its own, which costs memory per
 * connection and caches strangers' schemas by `$id`. Only the SDK's typed calls use it, and we make none.
 */
export const noSchemaCompiler: jsonSchemaValidator = {
  getValidator(): never {
    throw new Error('Linxbox does not compile JSON Schemas through the SDK');
  },
};
