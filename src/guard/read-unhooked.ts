import { locate } from '../effects/paths.js';
import type { Context } from './context.js';
import { examine } from './examine.js';
import { type Remarks, remarksOn } from './inspect-output.js';
import { isSpec, originOf, type Provenance, provenance } from './source.js';

// Some content reaches the model with no tool call. It cannot be sealed, but it can be scanned.

export function noteContent(context: Context, from: Provenance, text: string): Remarks {
  return remarksOn(context, from, examine(context, from, text));
}

export function noteFile(context: Context, cwd: string, typed: string, role: 'instructions' | 'mention'): Remarks {
  const path = locate(context.world, cwd, typed).real;
  if (!context.world.files.exists(path)) return {};
  const source = role === 'mention' ? 'user-upload' : 'native-tool';
  const from = provenance(context, source, role === 'mention' ? '@file' : 'instruction-file', originOf(context, path));
  const treatment = role === 'instructions' || isSpec(context, path) ? 'scan' : from.treatment;
  return noteContent(context, { ...from, treatment }, context.world.files.read(path) ?? '');
}

export function joinRemarks(all: readonly Remarks[]): Remarks {
  const join = (key: keyof Remarks): string | undefined =>
    [...new Set(all.flatMap((remarks) => remarks[key] ?? []))].join('\n') || undefined;
  return { notice: join('notice'), warning: join('warning') };
}
