import { effectOfRead, effectsOfWrite } from '../file-effects.js';
import { SECRET, UNKNOWN } from '../unknown.js';
import type { Shell } from './analysis.js';

/** A file's text as this call would leave it, or undefined if that is not to be had. */
export function contentOf(shell: Shell, realPath: string): string | undefined {
  return shell.analysis.written.get(realPath) ?? shell.world.files.read(realPath);
}

export function isJustWritten(shell: Shell, path: string): boolean {
  return shell.analysis.written.has(path) || shell.world.files.changedAt(path) >= shell.world.since;
}

/** Judges a read, and returns a way to get the text: most readers never need it. */
export function readFile(
  shell: Shell,
  path: string,
  via: string,
  how: { deep?: boolean; isLoaded?: boolean } = {},
): () => string {
  if (path === '-' || path.startsWith('/dev/fd/')) return () => shell.analysis.written.get(path) ?? UNKNOWN;
  const effects = shell.locate(path).map((at) => effectOfRead(shell.world, at, via, how.deep));
  shell.add(
    ...effects.map((effect) =>
      how.isLoaded && effect.kind === 'read-credentials' ? { ...effect, isLoaded: true } : effect,
    ),
  );
  if (effects.some(({ kind }) => kind !== 'read')) return () => SECRET;
  return () => (effects.length === 1 ? shell.analysis.written.get(effects[0]?.target ?? '') : undefined) ?? UNKNOWN;
}

export interface Writing {
  /** What the file will hold. */
  text?: string;
  /** Where the text is unknown, the words that write it. */
  hint?: string;
  appends?: boolean;
  deep?: boolean;
}

export function writeFile(shell: Shell, path: string, via: string, { text, hint, appends, deep }: Writing = {}): void {
  if (path === '-') return;
  for (const at of shell.locate(path)) {
    shell.add(...effectsOfWrite(shell.world, at, via, hint ?? text, deep));
    if (text === undefined || at.named.startsWith('/dev/')) continue;
    const whole = appends ? (contentOf(shell, at.real) ?? '') + text : text;
    shell.analysis.spend(whole.length);
    shell.analysis.written.set(at.real, whole);
  }
}
