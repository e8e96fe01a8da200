import type { Command } from 'commander';
import { withoutMarks } from '../effects/unknown.js';
import { shortPath } from '../guard/context.js';
import { explain } from '../guard/explain.js';
import { LEVELS } from '../policy/verdict.js';
import { describeEffect } from '../policy/wording.js';
import { redact } from '../text/secrets.js';
import { sound, thisProject } from './input.js';
import { paint, printJson } from './output.js';

const MEANING = { pass: 'runs', ask: 'asks you first', hold: 'held until `devops approve`', deny: 'denied' };

export function register(program: Command): void {
  program
    .command('explain')
    .description('show what a shell command would do, and its verdict at each level; runs nothing')
    .argument('<command>', 'in quotes')
    .option('--json', 'print JSON')
    .addHelpText('after', "\nExample:\n  devops explain 'git push --force'")
    .action((command: string, options: { json?: boolean }) => {
      const context = sound(thisProject());
      const { effects, verdicts } = explain(context, { name: 'Bash', input: { command }, cwd: process.cwd() });
      const { mode } = context.config.settings;
      if (options.json) {
        const listed = effects.map(({ kind, via, target }) => ({
          kind,
          via,
          target: target && redact(withoutMarks(target, '...')),
        }));
        return printJson({ mode, effects: listed, verdicts });
      }
      console.log(paint.bold('Effects'));
      for (const effect of effects)
        console.log(
          `  ${effect.kind.padEnd(17)} ${describeEffect(effect, (target) => redact(shortPath(context, target)))}`,
        );
      if (effects.length === 0) console.log('  none: it is read-only and local');
      console.log(
        paint.bold(mode === 'audit' ? '\nIn audit mode everything passes; the log would say' : `\nIn ${mode} mode`),
      );
      for (const level of LEVELS)
        console.log(`  ${level.padEnd(8)} ${verdicts[level].padEnd(5)} ${MEANING[verdicts[level]]}`);
    });
}
