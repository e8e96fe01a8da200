import { createInterface } from 'node:readline/promises';
import { codeOf } from '../platform/read.js';
import { Problem } from '../text/problem.js';
import { readInput } from './input.js';

const MAX_SECRET_BYTES = 4096;

/** The first line of a file, or of stdin for `-`. */
export async function readSecret(file: string): Promise<string> {
  return (await readInput(file, MAX_SECRET_BYTES)).split(/\r?\n/)[0] ?? '';
}

/** Asks on the terminal, without echo. `otherwise` says how to do without one. */
export async function askSecret(what: string, otherwise: string): Promise<string> {
  if (!process.stdin.isTTY) throw new Problem(`there is no terminal to ask for the ${what}`, otherwise);
  // With no output, the line editor takes the terminal out of echo and shows nothing itself.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(`Enter the ${what}: `);
  try {
    return await terminal.question('');
  } catch (error) {
    throw codeOf(error) === 'ABORT_ERR' ? new Problem(`no ${what} was given`, 'run the command again') : error;
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}
