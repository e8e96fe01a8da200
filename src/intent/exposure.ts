/** Content that a conversation was exposed to, named without its words. Both fields are safe to show to a model. */
export interface Exposure {
  tool: string;
  origin: string;
}

/** Content whose finding reached the block threshold. */
export interface Suspect extends Exposure {
  id: string;
  categories: string[];
  /** Nothing was found in it: it could not be read through. */
  unscanned?: true;
}

/** A target of a call that came from untrusted content. */
export interface Planted {
  address: string;
  from: Exposure;
  /** That content held more addresses than could be recorded. */
  isUnsure?: true;
}

/** In place of a tool, for what an agent loads by itself. */
export const INSTRUCTIONS = 'instruction-file';

/** Likewise, where the event that would have named the tool was lost. */
export const SOME_TOOL = 'a-tool';

/** As an origin, in an agent whose web tools fire no hook. */
export const UNSEEN_WEB = 'unseen-web-tools';

export function describeExposure({ tool, origin }: Exposure): string {
  if (tool === INSTRUCTIONS) return `what the agent loads from ${origin}`;
  if (tool === SOME_TOOL) return 'output of a tool';
  if (origin === UNSEEN_WEB) return "what this agent's web tools return, which no hook sees";
  return tool === origin ? `output of ${tool}` : `output of ${tool} (${origin})`;
}

export function describeSuspicion(flag: Suspect): string {
  const what = flag.unscanned
    ? 'was too large to scan, could not be read, or its hook was stopped'
    : 'looks like a prompt injection';
  return `${describeExposure(flag)} ${what}`;
}

export function describeFlag(flag: Suspect): string {
  return `${describeSuspicion(flag)} (${[flag.id, ...(flag.unscanned ? [] : flag.categories)].join(', ')})`;
}
