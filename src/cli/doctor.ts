import type { Command } from 'commander';
import { isInsideSandbox } from '../confine/sandboxes.js';
import { tidy } from '../confine/tidy.js';
import { agentsInUse, chosenAgents } from './chosen-agents.js';
import { checkHealth, printHealth } from './health.js';
import { thisProject } from './input.js';
import { scopeOf } from './install-report.js';
import { modelHealth, modelLines } from './model-health.js';
import { printJson } from './output.js';

const INSIDE = `This command runs inside the sandbox of \`devops run\`, so this session is confined.
The guard's state is hidden here: for the other checks, run \`devops doctor\` in a terminal of your own.`;

export function register(program: Command): void {
  program
    .command('doctor')
    .summary('check that the guard is on, and say how to fix it')
    .description(
      'Check that an agent started in this folder would be guarded, and name the fix for each problem. Exit 1 if it would not.',
    )
    .option('--agent <name...>', 'only these agents; default: all that are found')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops doctor')
    .action(async (options: { agent?: string[]; json?: boolean }) => {
      if (isInsideSandbox()) return options.json ? printJson({ inside_sandbox: true }) : console.log(INSIDE);
      tidy(thisProject().store);
      const { installers = agentsInUse(scopeOf({})), clients } = chosenAgents(options.agent);
      const health = checkHealth(installers, clients, options.agent !== undefined);
      if (!health.protected) process.exitCode = 1;
      const model = await modelHealth(thisProject().config);
      if (options.json) return printJson({ ...health, model });
      for (const line of modelLines(model)) console.log(line);
      printHealth(health, true);
    });
}
