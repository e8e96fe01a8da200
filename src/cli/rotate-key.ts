import type { Command } from 'commander';
import { rotateKey } from '../guard/rotate-key.js';
import { thisProject } from './input.js';

export function register(program: Command): void {
  program
    .command('rotate-key')
    .description("replace the project's key, so that every envelope and approval lapses")
    .addHelpText('after', '\nExample:\n  devops rotate-key')
    .action(() => {
      rotateKey(thisProject().store);
      console.log('The key is new. Earlier envelopes and approvals have lapsed; levels and claims are as they were.');
    });
}
