import { locate } from '../effects/paths.js';
import { INSTRUCTIONS } from '../intent/exposure.js';
import { contentSpan } from '../telemetry/spans.js';
import type { Context, SessionContext } from './context.js';
import type { Examined } from './examine.js';
import { type Examination, examine, unscanned } from './examine.js';
import { isFixture } from './fixtures.js';
import { flagNotice, unsealedWarning } from './messages.js';
import { aboutFault, joinRemarks, type Remarks } from './remarks.js';
import { isSpec, originOf, type Provenance, provenance } from './source.js';

// Some content reaches the model with no tool call. It cannot be sealed, but it can be scanned.

export function remarksOn(context: Context, from: Provenance, { finding, flag, fault }: Examined): Remarks {
  const notice = flag && flagNotice(flag, context.config.settings.mode);
  const warning = finding.risk === 'low' ? undefined : unsealedWarning(from);
  return joinRemarks([{ notice, warning }, aboutFault(context.fault ?? fault)]);
}

export function noteContent(context: Context, from: Provenance, text: string, examination?: Examination): Remarks {
  const examined = examine(context, from, text, examination);
  context.observe?.(contentSpan({ ...context, fault: context.fault ?? examined.fault }, from, examined));
  return remarksOn(context, from, examined);
}

export function noteFile(context: SessionContext, typed: string, role: 'instructions' | 'mention'): Remarks {
  const path = locate(context.world, context.cwd, typed).real;
  const kind = context.world.files.kind(path);
  if (kind !== 'file' && (kind !== 'folder' || role !== 'mention')) return {};
  const source = role === 'mention' ? 'user-upload' : 'native-tool';
  const from = provenance(context, source, role === 'mention' ? '@file' : INSTRUCTIONS, originOf(context, path));
  const treatment = role === 'instructions' || isSpec(context, path) ? 'scan' : from.treatment;
  const text = context.world.files.read(path);
  // Agents do not attach a huge file that is mentioned, but they do load instructions.
  if (text === undefined && role === 'instructions')
    return noteUnscanned(context, from, 'it is too large or cannot be read');
  return noteContent(context, { ...from, treatment }, text ?? '', {
    isFixture: () => role === 'mention' && isFixture(context, path),
  });
}

/** Content has reached the model, or may have, and we could not scan it. */
export function noteUnscanned(context: Context, from: Provenance, cause: string): Remarks {
  const text = `Not scanned (${from.origin}): ${cause}`;
  return noteContent(context, from, text, { local: unscanned('scan-failed', text) });
}

/** For a tool of the agent's that brings in web content and fires no hook. */
export function noteWebTool(context: Context, tool: string): Remarks {
  return noteContent(context, provenance(context, 'web-fetch', tool, tool), '');
}
