import { effectsOf } from '../effects/call.js';
import type { ToolCall } from '../effects/effect.js';
import { askLakera, type Opinion } from '../platform/lakera.js';
import { tried } from '../text/outcome.js';
import type { Context } from './context.js';
import { withoutOwnKeys } from './inspect-output.js';
import { type Provenance, provenanceOfCall } from './source.js';

export function lakeraToken(): string | undefined {
  return process.env.LAKERA_GUARD_TOKEN?.trim() || undefined;
}

/** Undefined where Lakera is not asked: without a token, and for the user's own content. */
export async function secondOpinion(
  context: Context,
  from: Provenance | undefined,
  text: string,
): Promise<Opinion | undefined> {
  const token = lakeraToken();
  if (!token || !from || from.source.tier === 1 || text.trim() === '') return undefined;
  const sendable = tried(() => withoutOwnKeys(context, text)).value;
  // With a broken file, the user's own endpoint may be the part that was not read.
  if (sendable === undefined || context.fault) return { error: 'the configuration or state has a problem' };
  const { settings, thresholds } = context.config;
  const { block } = thresholds[from.source.tier];
  return askLakera({ url: settings.lakeraUrl, token, project: settings.lakeraProject, block }, sendable);
}

export async function opinionOnOutput(context: Context, call: ToolCall, text: string): Promise<Opinion | undefined> {
  if (!lakeraToken()) return undefined;
  const effects = effectsOf(context.world, call);
  // A credential file is secret as a whole, whatever shapes its values have.
  if (effects.some(({ kind }) => kind === 'read-credentials')) return undefined;
  return secondOpinion(context, provenanceOfCall(context, call, effects), text);
}
