import * as v from 'valibot';
import { TOOL_KINDS, type ToolRow } from '../effects/tools.js';
import { choice, fields, listOf, name, type Section } from './section.js';

const schema = fields({
  tools: listOf(fields({ does: choice(TOOL_KINDS), names: listOf(v.pipe(name, v.toLowerCase())) })),
});

export const tools: Section<v.InferOutput<typeof schema>, readonly ToolRow[]> = {
  path: 'governance/tools',
  schema,
  empty: [],
  merge(base, file, layer) {
    // An unknown tool is judged most strictly, so whatever else a row says of one is a loosening.
    return [...base, ...file.tools.filter((row) => row.does === 'unknown' || layer.mayLoosen('what tools do'))];
  },
};
