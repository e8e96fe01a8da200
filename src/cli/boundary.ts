import { resolve } from 'node:path';
import type { Command } from 'commander';
import { admit } from '../guard/boundary.js';
import { openSession } from '../guard/context.js';
import { DEFAULT_ROOM, inspectContent } from '../guard/inspect-output.js';
import { thisMachine } from '../guard/machine.js';
import { secondOpinion } from '../guard/second-opinion.js';
import { fullSessionId } from '../state/session-names.js';
import { observerOf } from '../telemetry/observer.js';
import { visible } from '../text/display.js';
import { nameOfInput, readInput, sound, thisProject } from './input.js';
import { printJson } from './output.js';
import { judged } from './pretrained.js';

interface Options {
  source: string;
  session?: string;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command('boundary')
    .summary('check text and mark it as data, for your own pipeline')
    .description(
      'Prepare outside text for a model: scan it, cut out attacks, and print it between signed tags (an envelope) that mark it as data. The session counts as having read it.',
    )
    .argument('[file]', 'default: stdin')
    .requiredOption('--source <name>', 'where it comes from, such as rag or web-fetch')
    .option('--session <id>', 'the conversation that will read it; default: any that acts in this project')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops boundary --source rag notes.md')
    .action(async (file: string | undefined, { source, session: id, json }: Options) => {
      const machine = thisMachine();
      const context = sound(
        id
          ? openSession(machine, { id: fullSessionId(machine.user, id), cwd: process.cwd(), agent: 'boundary' })
          : thisProject(),
      );
      const name = nameOfInput(file);
      const from = admit(context, source, name === 'stdin' ? name : context.world.files.realPath(resolve(name)));
      const text = await readInput(file);
      const opinion = await secondOpinion(context, from, text);
      const judgements = await judged(context.config, () => (from.treatment === 'sanitise' ? [text] : []));
      const {
        replacement: output = '',
        finding,
        notice,
      } = sound(
        inspectContent({ ...context, observe: observerOf(context), judgements }, from, text, DEFAULT_ROOM, { opinion }),
      );
      const { score, risk, categories } = finding;
      if (json) printJson({ output, source: from.source.name, score, risk, categories });
      else console.log(process.stdout.isTTY ? visible(output) : output);
      if (notice) console.error(notice);
    });
}
