import { indexOf } from '../programs.js';
import { isSecretName } from '../unknown.js';
import type { Shell } from './analysis.js';
import type { Node } from './tree.js';

// Pipelines that do less than their first command would by itself.

/** A command's words, if nothing in them expands and its name means the program. */
function literalWords(shell: Shell, node: Node | undefined): string[] {
  if (node?.kind !== 'command' || node.assignments.length > 0) return [];
  if (node.words.some(({ expands, parts }) => expands || parts.some(({ kind }) => kind !== 'text'))) return [];
  const words = node.words.map(({ parts }) => parts.map((part) => (part.kind === 'text' ? part.text : '')).join(''));
  return shell.functions.has(words[0] ?? '') || shell.variable(`alias ${words[0]}`) ? [] : words;
}

/** `cat <<EOF | python3` is `python3 <<EOF`. */
export function isHereDocument(shell: Shell, node: Node): boolean {
  if (node.kind !== 'command' || literalWords(shell, node).join(' ') !== 'cat') return false;
  return node.redirects.length === 1 && node.redirects.every(({ kind, isStandard }) => kind === 'text' && isStandard);
}

/** A part of a name, such as `AWS`, also finds secrets, so only a whole name or a listed one will do. */
function findsPlainVariable({ world }: Shell, pattern: string): boolean {
  const [, start, spelled = '', end] = /^(\^?)(\w{4,})(=?)$/.exec(pattern) ?? [];
  const name = spelled.toUpperCase();
  const isListed = world.programs.variables.some((table) =>
    /^(?:value|\+exec)$/.test(indexOf(table).exact.get(name)?.join() ?? ''),
  );
  return isListed || Boolean(start && end && !isSecretName(name));
}

/** `env | grep PATH` shows what `printenv PATH` does. */
export function showsPlainVariables(shell: Shell, nodes: readonly Node[]): boolean {
  const wordsAt = (index: number): string[] => {
    const node = nodes[index];
    return node?.kind === 'command' && node.redirects.length === 0 ? literalWords(shell, node) : [];
  };
  if (!/^(?:(?:mise|rtx) (?:exec|x) -- )?(?:env|printenv)$/.test(wordsAt(0).join(' '))) return false;
  const [filter = '', ...args] = wordsAt(wordsAt(1).join(' ') === 'sort' ? 2 : 1);
  const [pattern, ...others] = args.filter((arg) => !/^-[iEw]+$/.test(arg));
  if (!/^(?:e?grep|rg)$/.test(filter) || pattern === undefined || others.length > 0) return false;
  const [, start = '', group = pattern, end = ''] = /^(\^?)\(([\w|]+)\)(=?)$/.exec(pattern) ?? [];
  return group.split(/\\?\|/).every((one) => findsPlainVariable(shell, start + one + end));
}
