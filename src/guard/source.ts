import { findSource, type Source } from '../config/sources.js';
import { argumentsOf } from '../effects/arguments.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { isInside } from '../effects/paths.js';
import { kindOfTool, mcpServerOf, type ToolKind } from '../effects/tools.js';
import { isKnown } from '../effects/unknown.js';
import type { Exposure } from '../intent/exposure.js';
import { label } from '../text/display.js';
import { redact } from '../text/secrets.js';
import { type Context, shortPath } from './context.js';

/** Where content comes from, and so how it is treated. */
export interface Provenance extends Exposure {
  source: Source;
  /** `scan` is for the project's own instructions, which are neither sealed nor tainting. */
  treatment: 'scan' | 'seal' | 'sanitise';
}

/** These give the model only a confirmation. */
const CONFIRMING: readonly ToolKind[] = ['write', 'patch', 'skill', 'orchestrate', 'schedule', 'bookkeeping'];

const SOURCE_BY_KIND: Partial<Record<ToolKind, string>> = {
  read: 'native-tool',
  list: 'native-tool',
  shell: 'native-tool',
  collect: 'native-tool',
  fetch: 'web-fetch',
  search: 'web-fetch',
  delegate: 'subagent',
};

export function treatmentOf({ name, tier }: Source): Provenance['treatment'] {
  return tier === 3 || name === 'mcp-tool' ? 'sanitise' : 'seal';
}

export function provenance(context: Context, sourceName: string, tool: string, origin: string): Provenance {
  const source = findSource(context.config.sources, sourceName);
  return { source, treatment: treatmentOf(source), tool: label(tool), origin };
}

/** A path or address, fit to stand in a refusal. */
export function originOf(context: Context, place: string): string {
  return label(redact(shortPath(context, place)));
}

export function isSpec({ world }: Context, path: string | undefined): boolean {
  return (
    path !== undefined &&
    world.places.workspaces.some((root) => isInside(path, root) && path.startsWith(`${root}/specs/`))
  );
}

function isListedAsTainting(tool: string): boolean {
  const listed = process.env.DEVOPS_TAINT_SOURCES?.toLowerCase().split(',') ?? [];
  return listed.some((name) => name.trim() === tool.toLowerCase());
}

function sourceName(context: Context, call: ToolCall, effects: readonly Effect[]): string | undefined {
  if (isListedAsTainting(call.name)) return 'web-fetch';
  const server = mcpServerOf(call.name, call.input);
  if (server !== undefined) return context.config.sources.byServer.get(server) ?? 'mcp-tool';
  if (effects.some(({ kind }) => /^(?:fetch|send|post)$/.test(kind))) return 'web-fetch';
  if (/^git stash (?:show|list)[\w @{}-]*$/.test(argumentsOf(call.input, 'command').join('\n'))) return 'git-stash';
  const kinds = [context.config, ...context.config.readings].map(({ tools }) => kindOfTool(tools, call.name));
  const kind = kinds.find((each) => !CONFIRMING.includes(each));
  return kind && (SOURCE_BY_KIND[kind] ?? 'mcp-tool');
}

/** Derived from the call, never from its output. Undefined when the output is only a confirmation. */
export function provenanceOfCall(context: Context, call: ToolCall, effects: readonly Effect[]): Provenance | undefined {
  const name = sourceName(context, call, effects);
  if (!name) return undefined;
  const url = URL.parse(argumentsOf(call.input, 'url')[0] ?? '');
  const telling =
    effects.find(({ kind }) => kind === 'fetch') ?? effects.find(({ target }) => target?.startsWith('/')) ?? effects[0];
  const place = url?.host ? `${url.protocol}//${url.host}${url.pathname}` : telling?.target;
  const found = provenance(
    context,
    name,
    call.name,
    place && isKnown(place) ? originOf(context, place) : (telling?.via ?? label(call.name)),
  );
  if (mcpServerOf(call.name, call.input) !== undefined) return { ...found, treatment: 'sanitise' };
  const onlySpecs =
    effects.length > 0 && effects.every(({ kind, target }) => kind === 'read' && isSpec(context, target));
  return onlySpecs && name === 'native-tool' && kindOfTool(context.config.tools, call.name) !== 'shell'
    ? { ...found, treatment: 'scan' }
    : found;
}
