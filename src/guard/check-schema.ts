import { validate } from '@cfworker/json-schema';
import type { ToolCall } from '../effects/effect.js';
import { label } from '../text/display.js';
import type { JsonObject } from '../text/json.js';

export type ToolSchemas = readonly (readonly [tool: string, schema: JsonObject])[];

/** Names the first field that breaks one of the tool's schemas, without quoting its value. */
export function schemaMismatch(schemas: ToolSchemas, { name, input }: ToolCall): string | undefined {
  for (const [tool, schema] of schemas) {
    if (tool !== name) continue;
    const error = validate(input, schema, '2019-09').errors.at(-1);
    if (!error) continue;
    const missing = error.keyword === 'required' ? /"(.*)"/.exec(error.error)?.[1] : undefined;
    const field = label([...error.instanceLocation.split('/').slice(1), ...(missing ? [missing] : [])].join('.'));
    if (missing) return `the field ${field} is missing`;
    return error.keyword === 'false'
      ? `the field ${field} is not allowed`
      : `${field ? `the field ${field}` : 'the input'} breaks the schema's "${error.keyword}" rule`;
  }
  return undefined;
}
