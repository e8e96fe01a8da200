import type { Command } from 'commander';
import { diffLines } from 'diff';
import { type Context, openProject } from '../guard/context.js';
import { thisMachine } from '../guard/machine.js';
import { acceptChange, describeChange } from '../mcp/pinning.js';
import { placeOf } from '../mcp/place.js';
import { type Change, waitingChanges } from '../state/mcp-pins.js';
import { visibleLine } from '../text/display.js';
import { isObject } from '../text/json.js';
import { didYouMean } from '../text/nearest.js';
import { Problem } from '../text/problem.js';
import { paint, printJson, quoted } from './output.js';
import { approverIdentity, ask, checkRationale, mayAsk, untilQuit } from './person.js';
import { signerIfPinned } from './signer.js';

/** Past this many changed lines, both texts are shown whole. */
const MAX_CHANGES = 2000;

/** A line for each value, under its path, so that a description reads as prose and a change to it stands out. */
function linesOf(value: unknown, path = ''): string[] {
  const members = isObject(value) || Array.isArray(value) ? Object.entries(value) : [];
  if (members.length > 0) return members.flatMap(([key, inner]) => linesOf(inner, path ? `${path}.${key}` : key));
  return [`${path && `${path}: `}${typeof value === 'string' ? value : JSON.stringify(value)}`];
}

function difference({ before, definition }: Change): string {
  const [old, now] = [before, definition].map((value) => (value ? `${linesOf(value).join('\n')}\n` : '')) as [
    string,
    string,
  ];
  const parts = diffLines(old, now, { maxEditLength: MAX_CHANGES }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  const lines = parts.flatMap(({ value, added, removed }) =>
    value
      .split('\n')
      .slice(0, -1)
      .map((line) => `${added ? '+' : removed ? '-' : ' '} ${line}`),
  );
  return quoted(lines.join('\n'), '    ', ([mark]) => (mark === '+' ? paint.green : mark === '-' ? paint.red : String));
}

/** What was found comes last, so that no long definition can push it off the screen. */
function card(change: Change, { config }: Context): string {
  const { id, address, passages, orders } = change;
  return [
    `${paint.bold(id)}  ${visibleLine(address)}`,
    difference(change),
    ...(passages.length > 0 ? [paint.bold('Suspect passages'), quoted(passages.join('\n'))] : []),
    ...(orders.length > 0 ? [paint.bold('It gives orders about'), quoted(orders.join(', '))] : []),
    paint.yellow(`${id}: ${describeChange(change, config.settings.mode)}.`),
  ].join('\n');
}

function open(): { context: Context; changes: Change[] } {
  // After `!`, the agent's model reads this output, and would be given the very text that is withheld from it.
  if (process.env.CLAUDECODE && !process.stdout.isTTY)
    throw new Problem(
      "this shows a server's text, which the agent would read here",
      'run it in a terminal of your own',
    );
  const context = openProject(thisMachine(), placeOf(process.cwd()).root);
  return { context, changes: waitingChanges(context.store) };
}

function asJson({ id, ts, server, address, tool, reason, before, definition, passages, orders }: Change): object {
  return { id, ts, server, address, tool, reason, before, after: definition, passages, orders };
}

async function acceptAll(context: Context, changes: readonly Change[], rationale: string): Promise<void> {
  const signer = await signerIfPinned(`To accept: ${changes.map(({ id }) => id).join(', ')}`);
  const approver = await approverIdentity(context.store.root);
  for (const change of changes) acceptChange(context, change, { rationale, approver, signer });
}

const ACCEPTED = `${paint.green('Accepted')}. If your client does not show it soon, reconnect the server.`;

async function review({ json }: { json?: boolean }): Promise<void> {
  const { context, changes } = open();
  const isAsked = mayAsk({ json });
  const accepted: Change[] = [];
  if (json) printJson({ changes: changes.map(asJson) });
  else if (changes.length === 0) console.log('No tool or instructions of an MCP server wait for you.');
  for (const change of json ? [] : changes) {
    console.log(`${card(change, context)}\n`);
    if (isAsked && /^y(?:es)?$/i.test(await ask('Accept it? [y/N] '))) accepted.push(change);
  }
  if (accepted.length > 0) {
    await acceptAll(context, accepted, (await ask('Why? ')) || 'reviewed the difference');
    console.log(ACCEPTED);
  } else if (changes.length > 0 && !json)
    console.log(paint.cyan('To accept: devops mcp accept CHANGE… --rationale "why"'));
  if (accepted.length < changes.length) process.exitCode = 1;
}

async function accept(ids: string[], options: { rationale?: string; json?: boolean }): Promise<void> {
  const rationale = checkRationale(options.rationale);
  const { context, changes } = open();
  const missing = ids.find((id) => !changes.some((change) => change.id === id));
  if (missing !== undefined) {
    process.exitCode = 1;
    return console.error(
      `devops: ${visibleLine(missing)} does not wait; it may have changed again.${didYouMean(
        missing,
        changes.map(({ id }) => id),
      )} See \`devops mcp review\`.`,
    );
  }
  const chosen = changes.filter(({ id }) => ids.includes(id));
  if (!options.json) console.log(chosen.map((change) => card(change, context)).join('\n\n'));
  await acceptAll(context, chosen, rationale);
  if (options.json) printJson({ accepted: chosen.map(asJson) });
  else console.log(ACCEPTED);
}

export function registerReview(mcp: Command): void {
  mcp
    .command('review')
    .description(
      'show the tools and instructions that changed or are suspect, and ask about each; exit 1 if any still waits',
    )
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops mcp review')
    .action((options: { json?: boolean }) => untilQuit(() => review(options)));
  mcp
    .command('accept')
    .description('accept exactly the definitions that `review` showed under these ids')
    .argument('<change...>', 'an id from `devops mcp review`')
    .option('--rationale <text>', 'why the difference is harmless')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops mcp accept m-1a2b3c4d5e6f7a8b --rationale "the new release"')
    .action(accept);
}
