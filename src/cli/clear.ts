import type { Command } from 'commander';
import { clear, openFindings, storeOfFinding } from '../guard/clear.js';
import { withWorktrees } from '../guard/context.js';
import { sessionNamer } from '../state/session-names.js';
import { thisProject } from './input.js';
import { CLEARED, findingAsJson, printJson, showFinding } from './output.js';
import { approverIdentity, ask, checkRationale, mayAsk, untilQuit } from './person.js';
import { signerIfPinned } from './signer.js';
import { idMeant, typedId } from './typed-id.js';

interface Options {
  rationale?: string;
  json?: boolean;
}

async function run(typed: string | undefined, options: Options): Promise<void> {
  const id = typed === undefined ? undefined : typedId('finding', typed);
  if (options.rationale !== undefined) checkRationale(options.rationale);
  const context = thisProject();
  const holder = id && storeOfFinding(context.machine, context.store, id);
  const stores = holder ? [holder] : withWorktrees(context).map(({ store }) => store);
  const open = stores.map((store) => ({
    store,
    findings: openFindings(store).filter((finding) => id === undefined || finding.id === id),
  }));
  const cleared = open.flatMap(({ findings }) => findings);
  if (cleared.length === 0) {
    process.exitCode = 1;
    if (options.json) return printJson({ cleared });
    console.error(
      `devops: no suspected injection is open ${id ? `under ${id}.${idMeant('finding', id)}` : 'in this project.'}`,
    );
    if (!id) console.error('For one in another project, give its id, which the refusal names: devops clear f-…');
    return;
  }
  const given = mayAsk(options) ? undefined : checkRationale(options.rationale);
  const nameOf = sessionNamer(context.store);
  const shown = cleared.map((finding) => showFinding(finding, nameOf)).join('\n');
  if (!options.json) console.log(shown);
  const what = cleared.length > 1 ? `are all ${cleared.length}` : 'is it';
  const rationale = given ?? (await ask(`Why ${what} harmless? (Enter clears nothing) `));
  if (!rationale) return console.log('Nothing was cleared.');
  const signer = await signerIfPinned(options.json ? shown : undefined);
  const approver = await approverIdentity(context.store.root);
  for (const { store, findings } of open) clear(store, findings, { rationale, approver, signer });
  if (options.json) printJson({ cleared: cleared.map(findingAsJson) });
  else console.log(CLEARED);
}

export function register(program: Command): void {
  program
    .command('clear')
    .summary('call a suspected injection a false alarm')
    .description(
      'Say that text which looked like a prompt injection is harmless. The sessions that read it can go on, and the same words pass in this project from now on.',
    )
    .argument(
      '[finding]',
      'a finding is a suspected injection: give its id, such as f-1a2b3c4d, or none for all in this project',
    )
    .option('--rationale <text>', 'why the content is harmless; without it, you are shown the passage and asked')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops clear f-1a2b3c4d --rationale "our own test fixture"')
    .action((typed: string | undefined, options: Options) => untilQuit(() => run(typed, options)));
}
