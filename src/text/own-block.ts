/** The lines around the note that `devops init` adds to AGENTS.md. */
export const OWN_BLOCK = { begin: '<!-- devops-guard:begin -->', end: '<!-- devops-guard:end -->' };

/** Anyone can write those lines, so this is for choosing what to show, never for what to trust. */
export function splitOwnBlock(text: string): { block: string; rest: string } {
  const from = text.indexOf(OWN_BLOCK.begin);
  const end = text.indexOf(OWN_BLOCK.end, from);
  if (from < 0 || end < 0) return { block: '', rest: text };
  const to = end + OWN_BLOCK.end.length;
  return { block: text.slice(from, to), rest: text.slice(0, from) + text.slice(to) };
}
