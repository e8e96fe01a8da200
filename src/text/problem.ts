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

/** The cause and the fix, in two sentences. */
export function explainError(error: unknown): string {
  const fix = error instanceof Problem ? error.fix : 'if it happens again, reinstall devops-guard and report it';
  return `${messageOf(error).replace(/(?<![.?])$/, '.')} Fix: ${fix}.`;
}
