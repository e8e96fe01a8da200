import type { Command } from 'commander';
import { policyFiles } from '../config/load.js';
import { trust } from '../guard/trust.js';
import { visibleLine } from '../text/display.js';
import { thisProject } from './input.js';
import { paint, printJson } from './output.js';
import { signerIfPinned } from './signer.js';

export function register(program: Command): void {
  program
    .command('trust')
    .description("accept this repository's policy files as they are now")
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops trust')
    .action(async (options: { json?: boolean }) => {
      const context = thisProject();
      // Read before the wait for a passphrase, so that a file changed meanwhile is not the one that is signed.
      const files = policyFiles(context.store.root);
      const signer = await signerIfPinned(`To trust: ${files.map(({ name }) => visibleLine(name)).join(', ')}`);
      const result = trust(context, files, signer);
      if (options.json) return printJson(result);
      if (result.files.length === 0)
        return console.log('This repository has no policy files in governance/ or cost-controls/.');
      console.log(`${paint.green('Trusted')}, until they change: ${result.files.map(visibleLine).join(', ')}`);
      for (const { file, what } of result.loosened) console.log(visibleLine(`  now counts: ${what} (${file})`));
      for (const { file, what, fix } of result.ignored)
        console.log(visibleLine(`  still ignored: ${what} (${file}). Fix: ${fix}.`));
    });
}
