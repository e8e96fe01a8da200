import { effectsOf } from '../effects/call.js';
import type { Effect } from '../effects/effect.js';
import { isOfClass, locate } from '../effects/paths.js';
import { consult, isInUse } from '../pretrained/consult.js';
import type { Context, SessionContext } from './context.js';
import type { OutputEvent } from './events.js';
import { provenanceOfCall } from './source.js';
import { unwrap } from './unwrap.js';

// `handle` never waits. So the texts that a pretrained model is to read are found first, and judged before it runs.

export function holdsInstructions({ world }: Context, path: string): boolean {
  return isOfClass(world, 'instructions', path) || isOfClass(world, 'skills', path);
}

function readsInstructions(context: Context, effects: readonly Effect[]): boolean {
  return effects.some(({ kind, target }) => kind === 'read' && target && holdsInstructions(context, target));
}

/** Tier 3 and MCP text, and what is read from an instruction file or a skill. */
export function textsOfOutput(
  context: Context,
  event: Pick<OutputEvent, 'call' | 'text' | 'effects' | 'isInParts'>,
): string[] {
  if (!isInUse(context.config.patterns)) return [];
  const { call, text, effects = effectsOf(context.world, call) } = event;
  const from = provenanceOfCall(context, call, effects);
  if (!from || (from.treatment !== 'sanitise' && !readsInstructions(context, effects))) return [];
  const inner = event.isInParts ? undefined : unwrap(context, text);
  if (!inner?.headers.length) return [text];
  // What the proxy or another hook has sealed for this conversation is not scanned again.
  return inner.isWhole && inner.headers[0]?.session === context.session?.id ? [] : [inner.text, text];
}

export function textsOfInstructions({ config, world, cwd }: SessionContext, paths: readonly string[]): string[] {
  if (!isInUse(config.patterns)) return [];
  return paths
    .map((path) => locate(world, cwd, path).real)
    .flatMap((path) => (world.files.kind(path) === 'file' ? (world.files.read(path) ?? []) : []));
}

export async function withJudgements<Given extends Context>(
  context: Given,
  texts: readonly string[],
  waitMs: number,
): Promise<Given> {
  return texts.length === 0 ? context : { ...context, judgements: await consult(texts, waitMs) };
}
