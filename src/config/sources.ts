import * as v from 'valibot';
import { Problem } from '../text/problem.js';
import { fields, listOf, name, numberIn, type Section } from './section.js';
import type { Tier } from './thresholds.js';

export interface Source {
  name: string;
  tier: Tier;
}

export interface Sources {
  tiers: ReadonlyMap<string, Tier>;
  byServer: ReadonlyMap<string, string>;
}

/** Content came with a source that is not in the registry, so nothing says how far to trust it. */
export class BoundaryRejectedError extends Problem {
  override readonly name = 'BoundaryRejectedError';

  constructor(
    readonly source: string,
    known: Iterable<string>,
  ) {
    super(
      `BoundaryRejectedError: unknown source ${JSON.stringify(source)}`,
      `use one of ${[...known].join(', ')}, or add it to governance/external-content-sources.yml`,
    );
  }
}

export function findSource({ tiers }: Sources, wanted: string): Source {
  const name = wanted.trim().toLowerCase();
  const tier = tiers.get(name);
  if (!tier) throw new BoundaryRejectedError(wanted, tiers.keys());
  return { name, tier };
}

function sourceOf({ tiers, byServer }: Sources, server: string): Source {
  const name = byServer.get(server) ?? 'mcp-tool';
  return { name, tier: tiers.get(name) ?? 3 };
}

const sourceName = v.pipe(name, v.toLowerCase(), v.regex(/^[a-z0-9][\w.-]{0,63}$/, 'expected letters, digits and -'));
const trustTier = v.pipe(numberIn(1, 3), v.picklist([1, 2, 3], 'expected 1, 2 or 3'));
const schema = fields({
  sources: listOf(fields({ name: sourceName, trust_tier: trustTier, description: v.optional(v.unknown()) })),
  mcp_servers: v.optional(v.record(v.pipe(v.string(), v.toLowerCase()), sourceName), {}),
});

export const sources: Section<v.InferOutput<typeof schema>, Sources> = {
  path: 'governance/external-content-sources',
  schema,
  empty: { tiers: new Map(), byServer: new Map() },
  merge(base, file, layer) {
    const tiers = new Map(base.tiers);
    const listed = new Set<string>();
    for (const { name, trust_tier: wanted } of file.sources) {
      if (listed.has(name)) throw new Error(`the source ${name} is listed twice`);
      listed.add(name);
      // A new source that nobody has trusted gets the most careful treatment.
      const current = tiers.get(name) ?? 3;
      tiers.set(name, wanted >= current || layer.mayLoosen(`tier ${wanted} for ${name}`) ? wanted : current);
    }
    const byServer = new Map(base.byServer);
    for (const [server, source] of Object.entries(file.mcp_servers)) {
      const tier = tiers.get(source);
      if (!tier) throw new Error(`mcp_servers names the unknown source ${source}`);
      const current = tiers.get(byServer.get(server) ?? 'mcp-tool') ?? 3;
      if (tier >= current || layer.mayLoosen(`the source ${source} for ${server}`)) byServer.set(server, source);
    }
    return { tiers, byServer };
  },
  stricter(reviewed, current, wait) {
    const tiers = new Map(current.tiers);
    for (const [name, wanted] of current.tiers) {
      const known = reviewed.tiers.get(name) ?? 3;
      if (wanted >= known) continue;
      wait(`tier ${wanted} for ${name}`);
      tiers.set(name, known);
    }
    const byServer = new Map(current.byServer);
    for (const server of new Set([...reviewed.byServer.keys(), ...current.byServer.keys()])) {
      const [before, now] = [sourceOf(reviewed, server), sourceOf(current, server)];
      if (now.tier >= before.tier || now.name === before.name) continue;
      wait(`the source ${now.name} for ${server}`);
      byServer.set(server, before.name);
      if (!tiers.has(before.name)) tiers.set(before.name, before.tier);
    }
    return { tiers, byServer };
  },
  hold: ({ value: floor, files }, value, ignore) => (files.length > 0 ? sources.stricter(floor, value, ignore) : value),
};
