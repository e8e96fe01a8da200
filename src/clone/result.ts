import type { Finding } from '../detect/finding.js';
import { excerptOf } from '../state/quarantine.js';
import { withLines } from '../text/span.js';

/** The ids are stable: people filter and dismiss by them. */
export const RULES = {
  'suspect-text': 'Text that an agent would read looks like a prompt injection',
  'dangerous-command': 'A setting or script would run a command that the guard would stop',
  'api-redirect': "A setting sends an agent's traffic to another host",
  'checks-off': 'A setting switches hooks, questions or a sandbox off',
  'loads-code': 'A variable loads code into other programs',
  'imports-credentials': 'An instruction file puts credentials before the model',
  unreadable: 'A file could not be checked',
  'runs-command': 'A setting or script would run a command',
  notice: 'A setting or import that is worth knowing about',
  'sensitive-data': 'A file holds a secret or personal data',
} as const;

/** One thing to tell about one place. Only an `error` counts against the clone. */
export interface Result {
  rule: keyof typeof RULES;
  level: 'error' | 'warning' | 'note';
  file: string;
  line: number;
  message: string;
  /** Other people's text, without secrets: the command, value or passage. */
  excerpt?: string;
}

const LISTED_MATCHES = 50;

export function suspectText(file: string, text: string, { risk, categories, spans }: Finding): Result[] {
  if (risk === 'low') return [];
  const message = `${risk} risk of prompt injection (${categories.join(', ')})`;
  const result: Result = { rule: 'suspect-text', level: risk === 'high' ? 'error' : 'warning', file, line: 1, message };
  const matches = withLines(text, spans.slice(0, LISTED_MATCHES)).filter(
    ({ line }, at, all) => line !== all[at - 1]?.line,
  );
  const results = matches.map((match) => ({ ...result, line: match.line, excerpt: excerptOf(text, match) }));
  return results.length > 0 ? results : [result];
}

export function unreadable(file: string, message: string): Result {
  return { rule: 'unreadable', level: 'error', file, line: 1, message };
}
