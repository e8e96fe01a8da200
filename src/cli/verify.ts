import type { Command } from 'commander';
import { refuseInsideSandbox } from '../confine/sandboxes.js';
import { areValid, type Checked, type Status, verify } from '../envelope/verify.js';
import { envelopeKeys } from '../guard/check-envelopes.js';
import { checkState } from '../state/check-state.js';
import { observerOf } from '../telemetry/observer.js';
import { verifySpan } from '../telemetry/spans.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { withLines } from '../text/span.js';
import { nameOfInput, readInput, thisProject } from './input.js';
import { paint, printJson } from './output.js';
import { withProgressSync } from './progress.js';

const SHOWN_FAULTS = 20;
const MEANING: Record<Status, string> = {
  valid: 'valid',
  invalid: 'wrong or expired MAC: it was changed, its session ended, or the key rotated',
  'missing-mac': 'missing MAC',
  malformed: 'not as it was sealed: its tags or line endings were changed',
  unpaired: 'a tag without its partner',
};

function describe(text: string, { status, start, end, attributes }: Checked): string {
  if (status === 'valid')
    return `${paint.green('valid')} (${visibleLine(`source ${attributes.source}, risk ${attributes.risk}`)})`;
  const wasConverted = status === 'malformed' && text.slice(start, end).includes('">\r\n');
  return paint.red(wasConverted ? 'saved with CRLF line endings, and the MAC covers every byte' : MEANING[status]);
}

async function verifyEnvelopes(file: string | undefined, json: boolean): Promise<boolean> {
  const text = await readInput(file);
  const context = thisProject();
  const checked = verify(text, envelopeKeys(context));
  observerOf(context)?.(verifySpan(checked));
  const valid = areValid(checked);
  const envelopes = withLines(text, checked);
  const name = visibleLine(nameOfInput(file));
  if (json)
    printJson({ valid, envelopes: envelopes.map(({ line, status, attributes }) => ({ line, status, attributes })) });
  else if (checked.length === 0) console.log(`${name}: no envelope found`);
  else for (const envelope of envelopes) console.log(`${name}:${envelope.line}: ${describe(text, envelope)}`);
  return valid;
}

function verifyState(json: boolean): boolean {
  const { faults, notes } = withProgressSync((progress) =>
    checkState(
      thisProject().store,
      progress.counter((count) => `checking the log, event ${count}`),
    ),
  );
  const valid = faults.length === 0;
  const closing = [
    faults.length > SHOWN_FAULTS && `and ${faults.length - SHOWN_FAULTS} more; --json lists all`,
    faults.some((fault) => fault.startsWith('events.')) &&
      'If you know why, as after `git clean`: devops log --checkpoint --rationale "why"',
    valid && 'Keys, approvals and the log are sound.',
  ].filter((line) => line !== false);
  if (json) printJson({ valid, faults, notes });
  else console.log([...faults.slice(0, SHOWN_FAULTS), ...notes, ...closing].map(visibleLine).join('\n'));
  return valid;
}

export function register(program: Command): void {
  program
    .command('verify')
    .summary('check that marked text, or the log, was not changed')
    .description(
      'Check the signature of each envelope in a text: the signed tags that the guard puts around what a model reads. Exit 1 if one was changed or has expired, or if there is none.',
    )
    .argument('[file]', 'default: stdin')
    .option('--state', 'check keys, approvals and the log instead')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops boundary --source rag notes.md | devops verify')
    .action(async (file: string | undefined, { state, json = false }: { state?: boolean; json?: boolean }) => {
      refuseInsideSandbox();
      if (state && file !== undefined) throw new Problem(`--state would not check ${file}`, 'give one or the other');
      if (!(state ? verifyState(json) : await verifyEnvelopes(file, json))) process.exitCode = 1;
    });
}
