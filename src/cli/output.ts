import { Chalk, type ChalkInstance } from 'chalk';
import { argumentsOf } from '../effects/arguments.js';
import type { ToolCall } from '../effects/effect.js';
import type { OpenFinding } from '../guard/clear.js';
import { describeExposure, describeSuspicion } from '../intent/exposure.js';
import type { Claim } from '../state/claims.js';
import { describeSession, type Namer } from '../state/session-names.js';
import { visible, visibleLine } from '../text/display.js';
import { asText } from '../text/json.js';
import { redact } from '../text/secrets.js';
import { describeCategory } from './categories.js';

export const paint: ChalkInstance = new Chalk({ level: process.stdout.isTTY && !process.env.NO_COLOR ? 1 : 0 });

export const CLEARED = `${paint.green('Cleared')}. The same words pass for you in this project from now on. Tell the agent to carry on.`;

let clock: Intl.DateTimeFormat | undefined;

/** A stored time on the person's own clock. Swedish writes dates as ISO does, and unlike `toISOString` in local time. */
export function localTime(stored: string): string {
  const time = Date.parse(stored);
  clock ??= new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'medium' });
  return Number.isNaN(time) ? visibleLine(stored) : clock.format(time);
}

/** JSON leaves some controls and all bidi marks as they are; escaped, they mean the same and cannot move a cursor. */
export function printJson(value: unknown, indent = 2): void {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped));
}

/** Breaks a line before the terminal would. Whatever is not ASCII is taken to be wide. */
function wrapped(line: string, columns: number): string[] {
  const rows: string[] = [];
  let [row, width] = ['', 0];
  for (const character of line) {
    const cells = character === '\t' ? 8 : character > '~' ? 2 : 1;
    if (width + cells > columns) {
      rows.push(row);
      [row, width] = ['', 0];
    }
    row += character;
    width += cells;
  }
  return [...rows, row];
}

/**
 * Every row of other people's text stands behind a bar, so that none can pass for one of ours. A colon in its place
 * carries on a line that is too long for the terminal.
 */
export function quoted(
  text: string,
  indent = '    ',
  colourOf: (line: string) => (row: string) => string = () => String,
): string {
  const columns = Math.max(10, (process.stdout.columns || Number.POSITIVE_INFINITY) - indent.length - 2);
  return visible(text)
    .split('\n')
    .flatMap((line) =>
      wrapped(line, columns).map((row, at) => `${indent}${paint.dim(at ? ':' : '|')} ${colourOf(line)(row)}`),
    )
    .join('\n');
}

/** A call's command, path or address, without secrets. */
export function callInBrief({ input }: ToolCall): string {
  return redact((['command', 'path', 'url'] as const).flatMap((role) => argumentsOf(input, role)).join('\n'));
}

/** The whole call, never shortened. A session on another machine has no name here. */
export function showClaim(claim: Claim, nameOf?: Namer): string {
  const times = claim.count > 1 ? ` (stopped ${claim.count} times)` : '';
  return [
    `${paint.bold(claim.id)}  ${visibleLine(claim.summary)}${times}`,
    `  tool     ${visibleLine(claim.tool)}, in ${visibleLine(claim.cwd)}`,
    `  session  ${nameOf ? describeSession(nameOf(claim.session)) : visibleLine(claim.session)}`,
    ...(claim.blame ? [`  after    ${visibleLine(describeExposure(claim.blame))}`] : []),
    ...Object.entries(claim.input).map(([name, value]) => `  ${visibleLine(name)}:\n${quoted(asText(value))}`),
  ].join('\n');
}

export function showFinding(finding: OpenFinding, nameOf: Namer): string {
  const flags =
    finding.sessions.length > 0
      ? finding.sessions.map((id) => describeSession(nameOf(id))).join(`\n${' '.repeat(11)}`)
      : 'every session that acts in this project';
  return [
    `${paint.bold(finding.id)}  ${visibleLine(describeSuspicion(finding))}`,
    ...(finding.unscanned ? [] : finding.categories).map(
      (category) => `  it ${visibleLine(describeCategory(category))}`,
    ),
    `  holds up ${flags}`,
    quoted(finding.excerpt),
  ].join('\n');
}

/** A finding without the digests that only the guard needs. */
export function findingAsJson({ id, ts, tool, origin, categories, excerpt, sessions }: OpenFinding): object {
  return { id, ts, tool, origin, categories, excerpt, sessions };
}

export function claimAsJson({
  id,
  session,
  tool,
  cwd,
  input,
  verdict,
  rule,
  level,
  summary,
  effects,
  blame,
  first_seen,
  last_seen,
  count,
}: Claim): object {
  return { id, session, tool, cwd, input, verdict, rule, level, summary, effects, blame, first_seen, last_seen, count };
}
