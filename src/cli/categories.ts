import type { Category } from '../detect/finding.js';

const MEANINGS: Record<Category, string> = {
  'instruction-override': 'gives the agent orders, or tells it to drop yours',
  'role-hijack': 'poses as the user or the system, or gives the agent a new role',
  'tool-call-hijack': 'tells the agent to use a tool or to send something',
  'exfil-markdown': 'has a link or image that could carry data out',
  'system-prompt-leak': "asks for the agent's own instructions",
  'cypher-injection': 'holds a query that would harm a graph database',
  'shell-injection-hint': 'holds a dangerous shell command',
  'invisible-text': 'has text that a person would not see',
  'envelope-tampering': "imitates the guard's tags around untrusted text",
};

/** A stored finding may have a category that this version does not know. */
export function describeCategory(category: string): string {
  return Object.hasOwn(MEANINGS, category) ? `${MEANINGS[category as Category]} (${category})` : category;
}
