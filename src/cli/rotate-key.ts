import type { Command } from 'commander';
import { rotateKey } from '../guard/rotate-key.js';
import { thisProject } from './input.js';

export function register(program: Command): void {
  program
    .command('rotate-key')
    .summary("replace this project's signing key")
    .description(
      "Replace the key that signs this project's approvals and the tags around what agents read. All that it signed stops counting. Use it if the key may have leaked.",
    )
    .addHelpText('after', '\nExample:\n  devops rotate-key')
    .action(() => {
      rotateKey(thisProject().store);
      console.log('The key is new. Earlier envelopes and approvals have lapsed; levels and claims are as they were.');
    });
}
