import { posix } from 'node:path';
import { matchesName } from '../../text/glob.js';
import { derivedFrom, isKnown, SECRET, SOME_FILE, UNKNOWN } from '../unknown.js';
import { hasLiveSubscript, type Input, type Shell } from './analysis.js';
import { fromEnvironment } from './environment.js';
import { expandAgain, refuse } from './hidden.js';
import type { Part, Word } from './tree.js';

function lookUp(shell: Shell, given: string): string | undefined {
  const name = shell.variable(`nameref ${given}`) ?? given;
  if (name === '@' || name === '*') return shell.parameters?.join(' ');
  if (/^[1-9]$/.test(name)) return shell.parameters && (shell.parameters[Number(name) - 1] ?? '');
  return shell.variable(name) ?? fromEnvironment(shell, name);
}

function textOf(shell: Shell, part: Part, input: Input | undefined): string {
  const { analysis } = shell;
  switch (part.kind) {
    case 'text':
      return part.text;
    case 'variable': {
      const value = lookUp(shell, part.name);
      if (part.isIndirect && value && hasLiveSubscript(value)) return expandAgain(shell, 'the shell', value);
      // A name that cannot be known may be that of any secret.
      if (part.isIndirect) return value !== undefined && isKnown(value) ? (lookUp(shell, value) ?? UNKNOWN) : SECRET;
      if (part.ifSet) {
        const text = expandText(shell, part.ifSet);
        // An option that may be absent, such as --dry-run, must not be counted on.
        return value === '' ? '' : !(value && isKnown(value)) && text.startsWith('-') ? UNKNOWN : text;
      }
      const fallback = part.fallback && expandText(shell, part.fallback);
      if (part.assigns && !value) shell.assign(part.name, fallback ?? '');
      const changes = (part.changes ?? []).map((change) => expandText(shell, change));
      if (changes.some((change) => change.includes(SECRET))) return SECRET;
      // A found file's name with its ending changed is still a name in the same place.
      if (part.changes)
        return value && !value.startsWith('/') && isFileName(value) ? `./${SOME_FILE}` : derivedFrom(value ?? '');
      return value || (fallback ?? value ?? UNKNOWN);
    }
    case 'output':
      return analysis.run.node(shell.child(), part.script, input).replaceAll('\0', '').replace(/\n+$/, '');
    case 'pipe': {
      const printed = analysis.run.node(
        shell.child(),
        part.script,
        part.writes ? { text: UNKNOWN, isPiped: true } : input,
      );
      const path = `/dev/fd/${analysis.written.size + 63}`;
      analysis.written.set(path, printed);
      return path;
    }
    case 'number':
      for (const script of part.scripts) analysis.run.node(shell, script);
      return '0';
    case 'unread': {
      if (!part.isPlain) return expandAgain(shell, 'the shell', part.text);
      const text = analysis.run.live(shell, part.text);
      // Outside its substitutions, the text may hold no qualifier, no other substitution and no assignment.
      if (/(?<!\$)\(|=/.test(part.text.replace(/^"?\$\([^()]*\)/, ''))) refuse(shell, 'the shell', part.text);
      return derivedFrom(text);
    }
  }
}

function isFileName(value: string): boolean {
  return (
    !value.includes('..') &&
    isKnown(value.replaceAll(SOME_FILE, '')) &&
    (value.includes(SOME_FILE) || /^[\w/-]+\.\w+$/.test(value))
  );
}

/** One string, as for an assignment or a here-document. */
export function expandText(shell: Shell, word: Word, input?: Input): string {
  const text = word.parts.map((part) => textOf(shell, part, input)).join('');
  shell.analysis.spend(text.length);
  return text;
}

/** Every letter of a range, since any may complete a name. Of numbers, the ends stand for the rest. */
function range(first: string, last: string): string[] {
  if (!/^\D\D$/.test(first + last)) return [...new Set([first, last])];
  const [from, to] = [first.charCodeAt(0), last.charCodeAt(0)];
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) =>
    String.fromCharCode(from + Math.sign(to - from) * step),
  );
}

function alternatives(shell: Shell, text: string): string[] {
  const braces = /\{([^{},]*,[^{}]*)\}|\{(-?\w{1,9})\.\.(-?\w{1,9})(?:\.\.-?\d{1,9})?\}/.exec(text);
  shell.analysis.spend(text.length);
  if (!braces) return [text];
  const [before, after] = [text.slice(0, braces.index), text.slice(braces.index + braces[0].length)];
  const choices = braces[1]?.split(',') ?? range(braces[2] ?? '', braces[3] ?? '');
  return shell.analysis.nested(() => choices.flatMap((choice) => alternatives(shell, before + choice + after)));
}

function namesIn({ world, analysis }: Shell, folder: string): string[] {
  analysis.spend(analysis.written.size);
  const written = [...analysis.written.keys()].filter((path) => posix.dirname(path) === folder);
  return [...world.files.list(folder), ...written.map((path) => posix.basename(path))];
}

/** Every match is judged, since any one may be a link or a credential. The limit on steps bounds their number. */
function matchesOnDisk(shell: Shell, pattern: string): string[] {
  let found = [''];
  for (const [index, segment] of pattern.split('/').entries()) {
    const glob = segment.replace(/\[:\w{1,9}:\]/g, 'x').replace(/\[[^\]]{1,100}\]/g, '?');
    const seesHidden = glob.startsWith('.') || shell.variable('shopt dotglob') !== undefined;
    found = found.flatMap((start) => {
      const folder = index === 0 ? '' : `${start}/`;
      if (!/[*?]/.test(glob)) return [folder + segment];
      const names = new Set(shell.locate(folder || '.').flatMap(({ real }) => namesIn(shell, real)));
      shell.analysis.spend(names.size);
      return [...names]
        .filter((name) => matchesName(glob, name) && (seesHidden || !name.startsWith('.')))
        .map((name) => folder + name);
    });
    shell.analysis.allowFor(found.length);
  }
  return found;
}

function splitFields(shell: Shell, text: string): string[] {
  const separators = new Set(shell.variable('IFS'));
  const spaced = separators.size > 0 ? Array.from(text, (char) => (separators.has(char) ? ' ' : char)).join('') : text;
  return spaced.split(/\s+/);
}

/** `~+` is the shell's folder, and `~-` the one before it. */
function fromFolderMark(shell: Shell, text: string): string {
  return text.replace(/^~[-+](?=\/|$)/, (mark) => lookUp(shell, mark === '~+' ? 'PWD' : 'OLDPWD') ?? UNKNOWN);
}

/** The words that a command receives: split, and with braces and globs expanded. */
export function expandWord(shell: Shell, word: Word, input?: Input): string[] {
  const [first, second] = word.parts;
  const only = word.parts.length === 2 && first?.kind === 'text' && first.text === '' ? second : undefined;
  if (only?.kind === 'variable' && only.name === '@' && shell.parameters && !only.changes) return [...shell.parameters];

  const fields: (string | undefined)[] = [undefined];
  let expands = word.expands;
  for (const part of word.parts) {
    const text = textOf(shell, part, input);
    shell.analysis.spend(text.length);
    const splits = (part.kind === 'variable' || part.kind === 'output') && !part.isQuoted;
    const [head = '', ...rest] = splits ? splitFields(shell, text) : [text];
    if (head || !splits) fields.push((fields.pop() ?? '') + head);
    for (const field of rest) fields.push(field || undefined);
    expands ||= splits && /[*?]/.test(text);
  }
  const words = fields.filter((field) => field !== undefined).map((field) => fromFolderMark(shell, field));
  if (!expands) return words;
  return words
    .flatMap((text) => (word.expands ? alternatives(shell, text) : [text]))
    .flatMap((text) => {
      const matches = /[*?[]/.test(text) && isKnown(text) ? matchesOnDisk(shell, text) : [];
      return matches.length > 0 ? matches : [text];
    });
}
