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
  'expression',
  'env-file',
  'revision',
  'setting',
  'write',
  'delete',
  'move',
  'source',
  'destination',
  'discard',
  'untracked',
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
  'remote-shell',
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
  'rewrites',
  'pair',
  'first',
  'recursive',
  'in-place',
  'global',
  'mirror',
  'contained',
  'embedded',
  'contents',
  'links',
  'symbolic',
  'agent',
  'helps',
  'acts',
  'names',
] as const;
export const LANGUAGES = ['shell', 'python', 'javascript', 'ruby', 'perl', 'php', 'go', 'other'] as const;
export const ECOSYSTEMS = ['node', 'python', 'rust', 'go', 'ruby', 'php', 'make', 'just', 'task', 'system'] as const;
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
export const SELECTIONS = ['paths', 'filters', 'packages', 'script', 'main'] as const;
export const READERS = ['find', 'xargs', 'parallel', 'env', 'devops'] as const;

export const ARGUMENT_CLASSES = [
  'destructive_verbs',
  'destructive_options',
  'host_options',
  'host_endings',
  'harmless_verbs',
  'takes_any_word',
  'relays',
  'text_options',
  'loading_options',
  'dry_runs',
  'local_schemes',
] as const;

export type ArgumentClass = (typeof ARGUMENT_CLASSES)[number];
export type Doing = (typeof DOINGS)[number];
export type Role = (typeof ROLES)[number];
export type Switch = (typeof SWITCHES)[number];
export type Language = (typeof LANGUAGES)[number];
export type Ecosystem = (typeof ECOSYSTEMS)[number];
export type OptionWord = Role | Switch | `+${Doing}` | `=${Doing}`;

/** Keys are names separated by spaces. */
export type Table<Row> = Readonly<Record<string, Row>>;

export interface Program {
  /** Earlier files' rows for this name are dropped, not added to. */
  replace?: boolean;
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

/** governance/programs.d/runners.yml explains these. */
export interface Runner {
  programs: readonly string[];
  when: readonly string[];
  anywhere: readonly string[];
  beside: readonly string[];
  options: readonly string[];
  operands: boolean;
  selects?: (typeof SELECTIONS)[number];
}

export interface Programs {
  runners: readonly Runner[];
  /** One table for each file, with each row as JSON; `programRow` reads and adds up the rows that are asked for. */
  tables: readonly Table<string>[];
  /** Rows that apply on top of those, and so can only add effects. */
  additions: readonly Table<string>[];
  variables: readonly Table<OptionWord[]>[];
  /** Each is an ecosystem, a space and a name: the same name elsewhere is a stranger's package. */
  commonTools: readonly string[];
  /** Words that tell what a program without a row is asked to do. Each is a class, a space and a word. */
  argumentWords: ReadonlySet<string>;
}

interface Index<Row> {
  exact: Map<string, Row>;
  patterns: [string, Row][];
}

const indexes = new WeakMap<object, Index<unknown>>();

export function indexOf<Row>(table: Table<Row>): Index<Row> {
  let index = indexes.get(table) as Index<Row> | undefined;
  if (!index) {
    index = { exact: new Map(), patterns: [] };
    for (const names of Object.keys(table)) {
      const row = table[names] as Row;
      for (const name of names.split(/\s+/)) {
        index.exact.set(name, row);
        if (name.includes('*')) index.patterns.push([name, row]);
      }
    }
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

/** Later patterns come first, since the first that fits is taken. */
function addTables<Row>(
  base: Table<Row>,
  later: Table<Row>,
  add: (base: Row | undefined, later: Row) => Row,
): Table<Row> {
  const named = indexOf(later).exact;
  return Object.fromEntries([
    ...Array.from(named, ([name, row]) => [name, add(rowIn(base, name), row)]),
    ...Array.from(indexOf(base).exact).filter(([name]) => !named.has(name)),
  ]);
}

/** What the later row does not mention stays as it was. */
function addRows(base: Program | undefined, later: Program): Program {
  if (!base || later.replace) return later;
  const sum = { ...base, ...later };
  if (base.always && later.always) sum.always = [...base.always, ...later.always];
  if (base.options && later.options) sum.options = addTables(base.options, later.options, (_, words) => words);
  if (base.commands && later.commands) sum.commands = addTables(base.commands, later.commands, addRows);
  if (base.verbs && later.verbs) sum.verbs = addTables(base.verbs, later.verbs, addRows);
  return sum;
}

const sums = new WeakMap<Programs, Map<string, Program>>();

/** The rows of all trusted files for one program, added up when it is first named. */
export function programRow(programs: Programs, name: string): Program | undefined {
  const rows = programs.tables.flatMap((table) => rowIn(table, name) ?? []);
  if (rows.length === 0) return undefined;
  const known = sums.get(programs) ?? new Map<string, Program>();
  const sum = known.get(rows.join()) ?? rows.map((row): Program => JSON.parse(row)).reduce(addRows);
  sums.set(programs, known.set(rows.join(), sum));
  return sum;
}

export function isArgumentOf({ argumentWords }: Programs, list: ArgumentClass, word: string): boolean {
  return argumentWords.has(`${list} ${word}`);
}

/** Whether a word names a program on the PATH or in a system folder, and so is what its name says. */
export function isInstalled(word: string): boolean {
  return !word.includes('/') || /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin$/.test(posix.dirname(word));
}

export function programName(word: string): string {
  return posix
    .basename(word.replaceAll('\\', '/'))
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$/, '');
}
