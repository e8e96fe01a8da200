import type { Command } from 'commander';
import { structuredPatch } from 'diff';
import type { ConfigFile } from '../config/files.js';
import { policyFiles } from '../config/load.js';
import { type Change, type Review, review, trust } from '../guard/trust.js';
import { visibleLine } from '../text/display.js';
import { thisProject } from './input.js';
import { paint, printJson } from './output.js';
import { signerIfPinned } from './signer.js';

/** Beyond this many changed lines, both versions are shown whole: comparing them takes quadratic time. */
const MAX_EDITS = 2000;

function linesOf(file: ConfigFile | undefined): string[] {
  const text = new TextDecoder().decode(file?.bytes).trimEnd();
  return text ? text.split(/\r\n?|\n/) : [];
}

function difference({ before, now }: Change): string[] {
  const [old, fresh] = [linesOf(before), linesOf(now)];
  const text = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
  const patch = structuredPatch('', '', text(old), text(fresh), '', '', { context: 2, maxEditLength: MAX_EDITS });
  if (!patch) return [...old.map((line) => `-${line}`), ...fresh.map((line) => `+${line}`)];
  return patch.hunks.flatMap(({ newStart, lines }) => [`@ line ${newStart}`, ...lines]);
}

function changeLines(change: Change): string[] {
  const state = change.now ? (change.before ? 'changed' : 'not reviewed before') : 'deleted';
  const colours: Record<string, (text: string) => string> = { '+': paint.green, '-': paint.red };
  return [
    paint.bold(`${visibleLine(change.name)} (${state})`),
    ...difference(change).map((line) => `  ${(colours[line.charAt(0)] ?? paint.dim)(visibleLine(line))}`),
    '',
  ];
}

function printOutcome({ files, changes, loosened, ignored }: Review, isDryRun: boolean): void {
  const names = files.map(({ name }) => visibleLine(name)).join(', ');
  if (files.length === 0)
    console.log(
      "There is nothing to trust: this repository has no policy files (the guard's settings, such as a team's rules in governance/permissions.yml).",
    );
  else if (!isDryRun) console.log(`${paint.green('Trusted')}, until they change: ${names}`);
  if (isDryRun && files.length + changes.length > 0)
    console.log(
      changes.length > 0
        ? 'Until you accept these files, they can make the guard stricter but not looser. To accept them: devops trust'
        : 'Nothing needs review.',
    );
  for (const { file, what } of loosened)
    console.log(visibleLine(`  ${isDryRun ? 'would count' : 'now counts'}: ${what} (${file})`));
  for (const { file, what, fix } of ignored)
    console.log(visibleLine(`  still ignored: ${what} (${file}). Fix: ${fix}.`));
}

export function register(program: Command): void {
  program
    .command('trust')
    .summary("accept this repository's own settings for the guard")
    .description(
      "Show this repository's policy files and accept them as they are now; --dry-run only shows them. They are the guard's settings: rules in governance/, and in cost-controls/ the scores at which text counts as an injection. Until you accept them, they can make the guard stricter but not looser.",
    )
    .option('--dry-run', 'only show what changed since they were last trusted')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops trust --dry-run')
    .action(async ({ json, dryRun = false }: { json?: boolean; dryRun?: boolean }) => {
      const context = thisProject();
      // Read before the wait for a passphrase, so that a file changed meanwhile is not the one that is signed.
      const found = review(context, policyFiles(context.store.root));
      const files = found.files.map(({ name }) => name);
      if (!json && found.changes.length > 0) console.log(found.changes.flatMap(changeLines).join('\n'));
      if (!dryRun) trust(context, found, await signerIfPinned(`To trust: ${files.map(visibleLine).join(', ')}`));
      if (!json) return printOutcome(found, dryRun);
      const changes = found.changes.map((change) => ({ file: change.name, lines: difference(change) }));
      printJson({ files, loosened: found.loosened, ignored: found.ignored, changes });
    });
}
