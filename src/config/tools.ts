import * as v from 'valibot';
import { TOOL_KINDS, type ToolRow } from '../effects/tools.js';
import { choice, fields, listOf, name, type Section } from './section.js';

const schema = fields({
  tools: listOf(fields({ does: choice(TOOL_KINDS), names: listOf(v.pipe(name, v.toLowerCase())) })),
});

function tightens({ does, names }: ToolRow): boolean {
  return does === 'remote-write' && names.every((pattern) => pattern.startsWith('mcp__'));
}

export const tools: Section<v.InferOutput<typeof schema>, readonly ToolRow[]> = {
  path: 'governance/tools',
  schema,
  empty: [],
  merge(base, file, layer) {
    return [...base, ...file.tools.filter((row) => tightens(row) || layer.mayLoosen('what tools do'))];
  },
};
