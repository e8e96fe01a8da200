import { posix } from 'node:path';
import { matchesName } from '../text/glob.js';

/** governance/programs.yml explains each of these words. */
export const DOINGS = [
  'nothing',
  'write',
  'exec',
  'fetch',
  'send',
  'push',
  'force-push',
  'post',
  'pull-request',
  'merge',
  'publish',
  'deploy',
  'db-mutate',
  'read-credentials',
  'write-outside',
  'write-lasting',
  'install',
  'pipe-to-shell',
  'unresolved',
  'destroy',
  'change-guard-settings',
  'tamper',
] as const;

export const ROLES = [
  'value',
  'target',
  'read',
  'list',
  'filter',
  'write',
  'delete',
  'move',
  'source',
  'destination',
  'discard',
  'link',
  'new-folder',
  'worktree',
  'patch',
  'cwd',
  'mount',
  'dd-operand',
  'url',
  'urls',
  'host',
  'body',
  'upload',
  'header',
  'method',
  'shell',
  'shell-words',
  'powershell',
  'code',
  'script',
  'command',
  'package',
  'package-command',
  'removed-package',
  'manifest',
  'task',
  'task-or-command',
  'sql',
  'sql-file',
  'database',
  'remote',
  'refspec',
  'repository',
  'git-setting',
  'forge-repo',
  'api-path',
  'field',
  'sed-script',
  'awk-script',
  'escape',
  'variable',
] as const;

export const SWITCHES = [
  'flag',
  'attached',
  'pair',
  'first',
  'recursive',
  'in-place',
  'global',
  'mirror',
  'contained',
  'embedded',
] as const;
export const LANGUAGES = ['shell', 'python', 'javascript', 'ruby', 'perl', 'php', 'go', 'other'] as const;
export const ECOSYSTEMS = ['node', 'python', 'rust', 'go', 'ruby', 'php', 'make', 'just', 'system'] as const;
export const PRINTS = [
  'arguments',
  'input',
  'paths',
  'temp',
  'root',
  'folder',
  'dirname',
  'basename',
  'program',
  'setup',
] as const;
export const READERS = ['find', 'xargs', 'devops'] as const;

export type Doing = (typeof DOINGS)[number];
export type Role = (typeof ROLES)[number];
export type Switch = (typeof SWITCHES)[number];
export type Language = (typeof LANGUAGES)[number];
export type Ecosystem = (typeof ECOSYSTEMS)[number];
export type OptionWord = Role | Switch | `+${Doing}` | `=${Doing}`;

/** Keys are names separated by spaces. */
export type Table<Row> = Readonly<Record<string, Row>>;

export interface Program {
  does?: Doing;
  bare?: Doing;
  always?: OptionWord[];
  operands?: Role[];
  last?: Role;
  options?: Table<OptionWord[]>;
  commands?: Table<Program>;
  verbs?: Table<Program>;
  language?: Language;
  stdin?: 'code' | 'sql' | 'patch';
  ecosystem?: Ecosystem;
  prints?: (typeof PRINTS)[number];
  reader?: (typeof READERS)[number];
}

export interface Programs {
  /** One table for each file; a later file's row replaces an earlier one's. */
  tables: readonly Table<Program>[];
  /** Rows that apply on top of those, and so can only add effects. */
  additions: readonly Table<Program>[];
  variables: readonly Table<OptionWord[]>[];
  /** Each is an ecosystem, a space and a name: the same name elsewhere is a stranger's package. */
  commonTools: readonly string[];
}

interface Index<Row> {
  exact: Map<string, Row>;
  patterns: [string, Row][];
}

const indexes = new WeakMap<object, Index<unknown>>();

export function indexOf<Row>(table: Table<Row>): Index<Row> {
  let index = indexes.get(table) as Index<Row> | undefined;
  if (!index) {
    const named = Object.entries(table).flatMap(([names, row]) =>
      names.split(/\s+/).map((name): [string, Row] => [name, row]),
    );
    index = { exact: new Map(named), patterns: named.filter(([name]) => name.includes('*')) };
    indexes.set(table, index);
  }
  return index;
}

/** The row with exactly this name, else the first whose pattern fits. */
export function rowIn<Row>(table: Table<Row> | undefined, name: string): Row | undefined {
  if (!table) return undefined;
  const { exact, patterns } = indexOf(table);
  return exact.get(name) ?? patterns.find(([pattern]) => matchesName(pattern, name))?.[1];
}

export function rowInLast<Row>(tables: readonly Table<Row>[], name: string): Row | undefined {
  return rowIn(
    tables.findLast((table) => rowIn(table, name) !== undefined),
    name,
  );
}

export function programName(word: string): string {
  return posix
    .basename(word.replaceAll('\\', '/'))
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$/, '');
}
