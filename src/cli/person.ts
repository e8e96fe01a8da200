import { userInfo } from 'node:os';
import { Problem } from '../text/problem.js';

export function checkRationale(rationale: string | undefined): string {
  if (!rationale?.trim()) throw new Problem('the rationale is missing or blank', 'say why, with --rationale "…"');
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
