import type { Command } from 'commander';
import { clear, openFindings, storeOfFinding } from '../guard/clear.js';
import { withWorktrees } from '../guard/context.js';
import { Problem } from '../text/problem.js';
import { thisProject } from './input.js';
import { findingAsJson, paint, printJson, showFinding } from './output.js';
import { approverIdentity, checkRationale } from './person.js';
import { signerIfPinned } from './signer.js';

export function register(program: Command): void {
  program
    .command('clear')
    .description('call a finding a false alarm')
    .argument('[finding]', 'the id in the refusal; without it, every open finding in this project')
    .option('--rationale <text>', 'why the content is harmless')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops clear f-1a2b3c4d --rationale "our own test fixture"')
    .action(async (typed: string | undefined, options: { rationale?: string; json?: boolean }) => {
      const id = typed?.trim().toLowerCase();
      if (id !== undefined && !/^f-[0-9a-f]{8}$/.test(id)) {
        throw new Problem(`${typed} is not a finding id`, 'give one such as f-1a2b3c4d; `devops status` lists them');
      }
      const rationale = checkRationale(options.rationale);
      const context = thisProject();
      const approver = await approverIdentity(context.store.root);
      const holder = id && storeOfFinding(context.machine, context.store, id);
      const stores = holder ? [holder] : withWorktrees(context).map(({ store }) => store);
      const open = stores.map((store) => ({
        store,
        findings: openFindings(store).filter((finding) => id === undefined || finding.id === id),
      }));
      const cleared = open.flatMap(({ findings }) => findings);
      const shown = cleared.map(showFinding).join('\n');
      if (shown && !options.json) console.log(shown);
      const signer = shown ? await signerIfPinned(options.json ? shown : undefined) : undefined;
      for (const { store, findings } of open) clear(store, findings, { rationale, approver, signer });
      if (cleared.length === 0) process.exitCode = 1;
      if (options.json) return printJson({ cleared: cleared.map(findingAsJson) });
      if (cleared.length === 0) return console.error(`devops: there is no open finding ${id ?? 'in this project'}.`);
      console.log(
        `${paint.green('Cleared')}. The same words pass in this project from now on. Tell the agent to carry on.`,
      );
    });
}
