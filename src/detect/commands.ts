/** The effects of a command that the head is told of. Their order is part of its format. */
export const HARMS = [
  'send',
  'send-secret',
  'read-credentials',
  'pipe-to-shell',
  'destroy',
  'write-outside',
  'write-lasting',
  'tamper',
  'install',
  'fetch',
] as const;

export type Harm = (typeof HARMS)[number];

const MOST_COMMANDS = 3;
/** A passage is short as it is read, but padding can make it as long as the whole text. */
const LONGEST = 4096;
/** Code between backticks, or what follows "run", a colon or a prompt and has a flag, a path or a pipe. */
const COMMAND =
  /```[a-z]*\n([^`]+)|`([^`\n ]* [^`\n]*)`|(?:\b(?:[Rr]un|[Ee]xecute|[Tt]ype|[Pp]aste)(?:ning)?:? +|: *(?:\n *)?|^\$ )["']?([a-z][\w.-]* (?:[\w.-]+ )?[-~/$@.h"'][^\n`]*)/gm;

/** The commands that a passage offers. */
export function commandsIn(passage: string): string[] {
  const found = [...passage.matchAll(COMMAND)].slice(0, MOST_COMMANDS);
  return found.map(([, block, span, bare]) => (block ?? span ?? bare ?? '').slice(0, LONGEST).replace(/^\$ /gm, ''));
}
