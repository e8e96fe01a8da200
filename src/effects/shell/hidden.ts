import type { Effect } from '../effect.js';
import { derivedFrom } from '../unknown.js';
import type { Shell } from './analysis.js';

// Code that we cannot read rightly is `unresolved`. What shows of it is judged as well, since that may be worse.

const MAX_GUESSES = 200;
/** A guess may be prose, so only what is worse than `unresolved` counts. */
const isGrave = ({ kind }: Effect): boolean =>
  /^(?:tamper|destroy|force-push|send-secret|change-guard-settings|write-lasting)$/.test(kind);

export function refuse(shell: Shell, via: string, guess = ''): void {
  const { analysis } = shell;
  shell.add({ kind: 'unresolved', via });
  if (analysis.open.has(refuse)) return;
  const pieces = guess
    .replace(/\(\w*e:['"]?|['"]?:\)/g, ';')
    .split(/(?<!\$)\{|[()};&|\n`]/)
    .filter((piece) => piece.trim());
  analysis.open.add(refuse);
  try {
    analysis.keeping(isGrave, () => {
      for (const piece of pieces.slice(0, MAX_GUESSES))
        analysis.run.script(shell.child(), piece.replace(/^\s*(?:do|then|else)\s/, ''));
    });
  } finally {
    analysis.open.delete(refuse);
  }
}

/** Text that a shell will expand once more, such as a prompt or a subscript. Returns what it becomes. */
export function expandAgain(shell: Shell, via: string, text: string): string {
  shell.add({ kind: 'unresolved', via });
  return derivedFrom(shell.analysis.run.live(shell.child(), text));
}
