import { structuredPatch } from 'diff';
import { argumentsOf } from '../effects/arguments.js';
import { kindOfTool } from '../effects/tools.js';
import type { Found } from '../guard/approve.js';
import { shortPath } from '../guard/context.js';
import { evidenceFor, showableFile } from '../guard/evidence.js';
import { describeExposure, INSTRUCTIONS } from '../intent/exposure.js';
import { describeEffect } from '../policy/wording.js';
import { describeSession, sessionNamer } from '../state/session-names.js';
import { visibleLine } from '../text/display.js';
import { asText, isObject, type JsonObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { REDACTED } from '../text/placeholders.js';
import { redact } from '../text/secrets.js';
import { paint, quoted } from './output.js';

/** Past this many changed lines, both texts are shown whole. */
const MAX_CHANGES = 2000;
const CONTEXT_LINES = 3;
const EDIT_PAIRS = [
  ['old_string', 'new_string'],
  ['oldString', 'newString'],
  ['old_str', 'new_str'],
] as const;
const INTRODUCTIONS = {
  finding: 'is suspect because of this',
  'names-target': 'names the target',
  opening: 'begins',
};

function colourOfChange(line: string): (row: string) => string {
  return line.startsWith('+') ? paint.green : line.startsWith('-') ? paint.red : String;
}

function diff(before: string, after: string, isWholeFile: boolean): string | undefined {
  const options = {
    context: isWholeFile ? CONTEXT_LINES : Number.MAX_SAFE_INTEGER,
    maxEditLength: MAX_CHANGES,
    // Two secrets look alike once they are redacted.
    comparator: (a: string, b: string) => a === b && !a.includes(REDACTED),
  };
  const end = isWholeFile ? '' : '\n';
  const lines = structuredPatch('', '', before + end, after + end, '', '', options)?.hunks.flatMap((hunk) =>
    isWholeFile ? [`@@ line ${hunk.newStart}`, ...hunk.lines] : hunk.lines,
  );
  return lines?.length ? quoted(lines.join('\n'), '    ', colourOfChange) : undefined;
}

/** Each argument in full, but for those that a diff stands for. */
function showArguments(input: JsonObject, onDisk: string | undefined, isWrite: boolean): string[] {
  const [from = '', to = ''] = EDIT_PAIRS.find((pair) => pair.every((key) => typeof input[key] === 'string')) ?? [];
  const edit = isWrite && from ? diff(asText(input[from]), asText(input[to]), false) : undefined;
  return Object.entries(input).flatMap(([name, value]) => {
    if (edit && (name === from || name === to)) return name === to ? `  change:\n${edit}` : [];
    if (isWrite && name === 'edits' && Array.isArray(value) && value.every(isObject))
      return value.flatMap((each) => showArguments(each, undefined, true));
    const change = name === 'content' && onDisk !== undefined && diff(redact(onDisk), asText(value), true);
    if (change) return `  change to the file as it is now:\n${change}`;
    const isPatch = /^\*\*\* Begin Patch|^--- /.test(asText(value));
    const heading = /^\w{1,40}$/.test(name) ? `  ${name}:` : `  argument named:\n${quoted(name)}\n  holding:`;
    return `${heading}\n${quoted(asText(value), '    ', isPatch ? colourOfChange : undefined)}`;
  });
}

function showBlame(found: Found): string[] {
  const { blame } = found.claim;
  if (!blame) return [];
  const evidence = tried(() => evidenceFor(found)).value;
  const read = `${paint.bold('After')} ${visibleLine(describeExposure(blame))}`;
  // After `!`, the agent's model reads this output, and an excerpt would reach it unsealed.
  if (process.env.CLAUDECODE && !process.stdout.isTTY) return [read];
  if (!evidence) return [blame.tool === INSTRUCTIONS ? read : `${read}, of which no excerpt is kept`];
  return [
    `${read}, which ${INTRODUCTIONS[evidence.kind]}:`,
    quoted(evidence.excerpt),
    ...(evidence.finding ? [`  If that is harmless: devops clear ${evidence.finding} --rationale "why"`] : []),
  ];
}

/**
 * All that a person needs to decide. The effects come last, so that no long call can push them off the screen.
 * It shows files, so it is not for `status`, which an agent may run.
 */
export function claimCard(found: Found): string {
  const { context, claim } = found;
  const isWrite = kindOfTool(context.config.tools, claim.tool) === 'write';
  const [path] = isWrite ? argumentsOf(claim.input, 'path') : [];
  const onDisk = path === undefined ? undefined : showableFile(context, claim.cwd, path);
  const call = showArguments(claim.input, onDisk, isWrite).join('\n');
  const effects = claim.effects.map((effect) => {
    const words = describeEffect(effect, (target) => shortPath(context, target));
    return `  ${paint.yellow(effect.kind.padEnd(16))} ${visibleLine(words)}`;
  });
  // An objection to an envelope or a placeholder is in the summary only.
  const isObjection = claim.rule !== 'flagged' && claim.rule !== claim.effects[0]?.kind;
  const times = claim.count > 1 ? `, stopped ${claim.count} times` : '';
  return [
    `${paint.bold(claim.id)}  ${visibleLine(`${claim.tool} in ${claim.cwd}`)}`,
    paint.dim(`  ${describeSession(sessionNamer(context.store)(claim.session))}${times}`),
    call,
    ...showBlame(found),
    paint.bold('What it would do'),
    ...(isObjection ? [`  ${paint.yellow(visibleLine(claim.rule).padEnd(16))} ${visibleLine(claim.summary)}`] : []),
    ...new Set(effects),
  ].join('\n');
}
