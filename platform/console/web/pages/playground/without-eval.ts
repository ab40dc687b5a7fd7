// Zod tries `eval` as it builds a schema, which the page's policy forbids. So this is imported before any schema is.
import { config } from 'zod';

config({ jitless: true });
