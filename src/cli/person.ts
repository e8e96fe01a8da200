import { userInfo } from 'node:os';
import { createInterface } from 'node:readline/promises';
import { codeOf } from '../platform/read.js';
import { Problem } from '../text/problem.js';

/** Each question has the terminal to itself, so that nothing typed ahead answers it and no passphrase is echoed. */
export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout, historySize: 0 });
  try {
    return (await terminal.question(question)).trim();
  } finally {
    terminal.close();
  }
}

/** Ctrl+C and Ctrl+D at a question are ways to quit. */
export async function untilQuit(conversation: () => Promise<void>): Promise<void> {
  try {
    await conversation();
  } catch (error) {
    if (codeOf(error) !== 'ABORT_ERR') throw error;
    console.log('\nQuit. What you were last asked about stays as it was.');
  }
}

/** Whether a person is there to be asked for the rationale that they left out. */
export function mayAsk({ rationale, json }: { rationale?: string; json?: boolean }): boolean {
  return rationale === undefined && !json && process.stdin.isTTY && process.stdout.isTTY;
}

export function checkRationale(rationale: string | undefined): string {
  // In `--rationale --json`, the next option is taken for the text.
  if (!rationale?.trim() || /^--[a-z-]+$/.test(rationale))
    throw new Problem('the rationale is missing or blank', 'say why, with --rationale "…"');
  return rationale.trim();
}

/** For the record only: an e-mail address identifies nobody. */
export async function approverIdentity(root: string): Promise<string> {
  const { execa } = await import('execa');
  const { stdout } = await execa('git', ['-C', root, 'config', 'user.email'], { reject: false, stdin: 'ignore' });
  return (
    stdout?.trim() || `${process.env.USER ?? `uid-${process.getuid?.() ?? userInfo().username}`} (no git user.email)`
  );
}
