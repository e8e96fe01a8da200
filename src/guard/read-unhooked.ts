import { argumentsOf } from '../effects/arguments.js';
import type { ToolCall } from '../effects/effect.js';
import { locate } from '../effects/paths.js';
import type { Context } from './context.js';
import { type Examination, examine, unscanned } from './examine.js';
import { DEFAULT_ROOM, type Inspection, inspectOutput, type Remarks, remarksOn } from './inspect-output.js';
import { isSpec, originOf, type Provenance, provenance } from './source.js';
import { contentSpan } from './spans.js';

// Some content reaches the model with no tool call. It cannot be sealed, but it can be scanned.

export function noteContent(context: Context, from: Provenance, text: string, examination?: Examination): Remarks {
  const examined = examine(context, from, text, examination);
  context.observe?.(contentSpan(context, from, examined));
  return remarksOn(context, from, examined);
}

export function noteFile(context: Context, cwd: string, typed: string, role: 'instructions' | 'mention'): Remarks {
  const path = locate(context.world, cwd, typed).real;
  const kind = context.world.files.kind(path);
  if (kind !== 'file' && (kind !== 'folder' || role !== 'mention')) return {};
  const source = role === 'mention' ? 'user-upload' : 'native-tool';
  const from = provenance(context, source, role === 'mention' ? '@file' : 'instruction-file', originOf(context, path));
  const treatment = role === 'instructions' || isSpec(context, path) ? 'scan' : from.treatment;
  const text = context.world.files.read(path);
  // Agents do not attach a huge file that is mentioned, but they do load instructions.
  if (text === undefined && role === 'instructions')
    return noteUnscanned(context, from, 'it is too large or cannot be read');
  return noteContent(context, { ...from, treatment }, text ?? '');
}

export type Preview = Remarks & Pick<Inspection, 'withheld'>;

/** Scans the files that a read is about to show. A folder, or a file too large to load, only taints, at the call. */
export function previewRead(context: Context, call: ToolCall): Preview {
  const found = argumentsOf(call.input, 'path').map((path) => {
    const text = context.world.files.read(locate(context.world, call.cwd, path).real) ?? '';
    return inspectOutput(context, { ...call, input: { path } }, text, DEFAULT_ROOM);
  });
  return { ...joinRemarks(found), withheld: found.find(({ withheld }) => withheld)?.withheld };
}

/** Content has reached the model, or may have, and we could not scan it. */
export function noteUnscanned(context: Context, from: Provenance, cause: string): Remarks {
  const text = `Not scanned (${from.origin}): ${cause}`;
  return noteContent(context, from, text, { local: unscanned('scan-failed', text) });
}

export function joinRemarks(all: readonly Remarks[]): Remarks {
  const join = (key: keyof Remarks): string | undefined =>
    [...new Set(all.flatMap((remarks) => remarks[key] ?? []))].join('\n') || undefined;
  return { notice: join('notice'), warning: join('warning') };
}
