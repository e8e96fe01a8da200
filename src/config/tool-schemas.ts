import * as v from 'valibot';
import type { ToolSchemas } from '../policy/arguments.js';
import { fields, type Section } from './section.js';

const schema = fields({
  schemas: v.optional(v.record(v.string(), v.record(v.string(), v.unknown(), 'expected a JSON Schema')), {}),
});

export const toolSchemas: Section<v.InferOutput<typeof schema>, ToolSchemas> = {
  path: 'governance/tool-schemas',
  schema,
  empty: [],
  merge: (base, file) => [...base, ...Object.entries(file.schemas)],
};
