import type { Command } from 'commander';
import { type Checked, type Status, verify } from '../envelope/verify.js';
import { envelopeKeys } from '../guard/check-envelopes.js';
import { checkState } from '../guard/check-state.js';
import { visibleLine } from '../text/display.js';
import { withLines } from '../text/span.js';
import { nameOfInput, readInput, thisProject } from './input.js';
import { paint, printJson } from './output.js';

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
  const checked = verify(text, envelopeKeys(thisProject()));
  const valid = checked.length > 0 && checked.every(({ status }) => status === 'valid');
  const envelopes = withLines(text, checked);
  const name = visibleLine(nameOfInput(file));
  if (json)
    printJson({ valid, envelopes: envelopes.map(({ line, status, attributes }) => ({ line, status, attributes })) });
  else if (checked.length === 0) console.log(`${name}: no envelope found`);
  else for (const envelope of envelopes) console.log(`${name}:${envelope.line}: ${describe(text, envelope)}`);
  return valid;
}

function verifyState(json: boolean): boolean {
  const faults = checkState(thisProject().store);
  if (json) printJson({ valid: faults.length === 0, faults });
  else console.log(faults.map(visibleLine).join('\n') || 'Keys, approvals and the log are sound.');
  return faults.length === 0;
}

export function register(program: Command): void {
  program
    .command('verify')
    .description('check the MAC of every envelope; exit 1 if one fails or there is none')
    .argument('[file]', 'default: stdin')
    .option('--state', 'check keys, approvals and the log instead')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops boundary --source rag notes.md | devops verify')
    .action(async (file: string | undefined, { state, json = false }: { state?: boolean; json?: boolean }) => {
      if (!(state ? verifyState(json) : await verifyEnvelopes(file, json))) process.exitCode = 1;
    });
}
