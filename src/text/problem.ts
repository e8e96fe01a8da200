/** A fault that a person can mend. Entry points print it without a stack. */
export class Problem extends Error {
  constructor(
    cause: string,
    readonly fix: string,
  ) {
    super(cause);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For failures of the machine, which neither a reinstall nor a change of permissions mends. */
const FIXES: readonly [codes: RegExp, fix: string][] = [
  [/^(?:ENOSPC|EDQUOT)$/, 'free some disk space; if there is some, the disk has run out of inodes or quota'],
  [/^EROFS$/, 'mount that disk for writing'],
  [/^(?:EMFILE|ENFILE|ENOMEM|EAGAIN)$/, 'close some programs, and try again'],
  [/^(?:EIO|ESTALE|ENOTCONN)$/, 'check that the disk is sound and still connected'],
];

export function fixFor(error: unknown): string | undefined {
  return FIXES.find(([codes]) => codes.test(String(Object(error).code)))?.[1];
}

/** The cause and the fix, in two sentences. */
export function explainError(error: unknown): string {
  const fix =
    error instanceof Problem
      ? error.fix
      : (fixFor(error) ?? 'if it happens again, reinstall devops-guard and report it');
  return `${messageOf(error).replace(/(?<![.?])$/, '.')} Fix: ${fix}.`;
}
