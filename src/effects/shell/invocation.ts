import { label } from '../../text/display.js';
import {
  type Doing,
  indexOf,
  type OptionWord,
  type Program,
  ROLES,
  type Role,
  rowIn,
  type Switch,
  type Table,
} from '../programs.js';
import { isArbitrary, isKnown } from '../unknown.js';
import type { Input, Shell } from './analysis.js';

/** A word and its role. Some roles take all the words that follow. */
export interface Given {
  role: Role;
  value: string;
  rest: readonly string[];
  isOption: boolean;
}

/** One program, with its words sorted into roles. */
export class Invocation {
  readonly given: Given[] = [];
  readonly switches = new Set<Switch>();
  readonly added: Doing[] = [];
  readonly subcommands: string[] = [];
  words: readonly string[] = [];
  input: Input | undefined;
  doing: Doing;
  /** Set by an option such as --dry-run. */
  instead: Doing | undefined;
  /** It takes in a credential, which then taints what it prints, writes and sends. */
  holdsSecret = false;

  constructor(
    readonly shell: Shell,
    public via: string,
    public row: Program,
  ) {
    this.doing = row.does ?? 'exec';
  }

  valuesOf(...roles: readonly Role[]): string[] {
    return this.given.filter(({ role }) => roles.includes(role)).map(({ value }) => value);
  }
}

const TAKES_THE_REST: readonly Role[] = [
  'command',
  'shell-words',
  'powershell',
  'package-command',
  'task-or-command',
  'script',
  'code',
];

const OFF = /^(?:f|false|none|null|0+|no?|off|without|disable|)$/i;

export function applyOptionWords(invocation: Invocation, words: readonly OptionWord[]): void {
  for (const word of words) {
    if (word.startsWith('+')) invocation.added.push(word.slice(1) as Doing);
    else if (word.startsWith('=')) invocation.instead = word.slice(1) as Doing;
    else invocation.switches.add(word as Switch);
  }
}

function findOption(tables: readonly Table<OptionWord[]>[], name: string): OptionWord[] | undefined {
  for (const table of tables) {
    const exact = rowIn(table, name);
    if (exact) return exact;
  }
  if (!name.startsWith('--') || name.length < 4) return undefined;
  // Many programs accept a long option's first letters. That must never make a call look safer.
  const longer = tables.flatMap((table) => [...indexOf(table).exact].filter(([spelling]) => spelling.startsWith(name)));
  return longer.find(([, words]) =>
    words.some((word) =>
      /^\+|^(?:write|shell|body|upload|recursive|in-place|command|mirror|links|global|setting|destination|cwd)$/.test(
        word,
      ),
    ),
  )?.[1];
}

/** Sorts a program's arguments by its row. */
class Sorter {
  private readonly tables: Table<OptionWord[]>[] = [];
  private operands: string[] = [];
  private position = 0;
  private skipped = 0;
  private optionsEnded = false;
  private afterUnknownOption = false;

  constructor(
    private readonly invocation: Invocation,
    private readonly args: readonly string[],
  ) {
    this.tables.push(invocation.row.options ?? {});
  }

  sort(): void {
    const { invocation } = this;
    for (let word = this.next(); word !== undefined; word = this.next()) {
      if (word === '--' && !this.optionsEnded) this.optionsEnded = true;
      else if (!this.optionsEnded && (/^-./s.test(word) || (word.startsWith('+') && findOption(this.tables, word))))
        this.option(word);
      else this.operand(word);
    }
    const { last, bare, always = [] } = invocation.row;
    if (invocation.doing !== 'nothing' && this.undoesDryRun()) invocation.instead = undefined;
    applyOptionWords(invocation, always);
    for (const [index, value] of this.operands.entries()) {
      const isLast = last && index === this.operands.length - 1 && index + this.skipped > 0;
      const role = isLast ? last : this.roleAt(index);
      const isFile = role === 'expression' && this.mayBeFile(value);
      invocation.given.push({ role: isFile ? 'read' : role, value, rest: [], isOption: false });
    }
    if (
      bare &&
      !invocation.given.some(({ isOption, role }) => !isOption || TAKES_THE_REST.includes(role)) &&
      this.skipped === 0
    )
      invocation.doing = bare;
  }

  /** As `--no-dry-run`, `--dry=false` or `--dry-run false` may, wherever it stands: programs differ on which wins. */
  private undoesDryRun(): boolean {
    const { instead, switches } = this.invocation;
    if (!instead) return false;
    const options = this.tables.flatMap((table) =>
      [...indexOf(table).exact].flatMap(([name, words]) => (words.includes(`=${instead}`) ? name : [])),
    );
    const isOption = (start: string): boolean =>
      options.some((name) => name === start || (/^--./.test(start) && name.startsWith(start.toLowerCase())));
    const undoes = (word: string, index: number): boolean => {
      const [, name = '', attached] = /^(-[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
      const [, prefix, negated] = /^--?(\w+)-(.+)/.exec(name) ?? [];
      if (prefix && OFF.test(prefix) && (isOption(`--${negated}`) || isOption(`-${negated}`))) return true;
      return isOption(name) && (OFF.test(attached ?? this.args[index + 1] ?? 'true') || !isKnown(attached ?? ''));
    };
    return switches.has('acts') || this.args.some(undoes);
  }

  private mayBeFile(word: string): boolean {
    const { shell } = this.invocation;
    return shell.locate(word).some(({ real }) => {
      const kind = shell.world.files.kind(real);
      const isUnsure = kind === 'unknown' ? this.operands.length === 1 : !isKnown(real);
      return kind === 'file' || isUnsure || shell.analysis.effects.some(({ target }) => target === real);
    });
  }

  /** BSD's sed takes its backup suffix as a word of its own. GNU's would take that word, or the next, for a file. */
  private isAtSuffix(): boolean {
    const [suffix = '-', script = ''] = this.args.slice(this.position, this.position + 2);
    if (!this.invocation.row.operands?.includes('sed-script') || !/^(?:\.\w+)?$/.test(suffix)) return false;
    return ![suffix, script].some((word) => word !== '' && this.mayBeFile(word));
  }

  private next(): string | undefined {
    return this.args[this.position++];
  }

  private rest(): readonly string[] {
    const rest = this.args.slice(this.position);
    this.position = this.args.length;
    return rest;
  }

  private roleAt(index: number): Role {
    const roles = this.invocation.row.operands ?? [];
    const role = roles[Math.min(index + this.skipped, roles.length - 1)] ?? 'value';
    // Once an option has given the code, operands are that code's own: files, if it edits them in place.
    if (this.skipped === 0 || (role !== 'script' && role !== 'code')) return role;
    return this.invocation.switches.has('in-place') ? 'read' : 'value';
  }

  private option(word: string): void {
    // As in `vim +COMMAND`, where the sign is the whole option.
    const plus = word.startsWith('+') ? findOption(this.tables, word) : undefined;
    if (plus?.includes('escape') && this.take(plus, word.slice(1))) return;
    const equals = word.indexOf('=');
    const withValue = equals < 0 ? undefined : this.tables.map((table) => rowIn(table, word)).find(Boolean);
    const whole = withValue ?? findOption(this.tables, equals < 0 ? word : word.slice(0, equals));
    this.afterUnknownOption = !whole && equals < 0;
    if (whole)
      this.take(whole, equals < 0 ? undefined : word.slice(equals + 1), equals < 0 ? word : word.slice(0, equals));
    else if (!isKnown(equals < 0 ? word : word.slice(0, equals))) this.invocation.added.push('exec');
    if (whole || word.startsWith('--')) return;
    for (let index = 1; index < word.length; index++) {
      const words = findOption(this.tables, `-${word[index]}`);
      if (words && this.take(words, word.slice(index + 1) || undefined, `-${word[index]}`)) return;
    }
  }

  /** Returns whether the option took a value. */
  private take(general: readonly OptionWord[], attached: string | undefined, name?: string): boolean {
    const { invocation } = this;
    const spelled = `${name}=${attached ?? this.args[this.position]}`;
    const isPlainValue = this.tables.some((table) => indexOf(table).exact.get(spelled)?.join() === 'value');
    const words: readonly OptionWord[] = isPlainValue ? ['value'] : general;
    const role = ROLES.find((candidate) => words.includes(candidate));
    // `--dry-run=false` is no dry run.
    applyOptionWords(
      invocation,
      /^(?:false|none|0|no)$/i.test(attached ?? '') ? words.filter((word) => !word.startsWith('=')) : words,
    );
    if (words.includes('first')) this.skipped = 1;
    if (!role) return false;
    this.afterUnknownOption = false;
    if (words.includes('pair') || (attached === undefined && words.includes('in-place') && this.isAtSuffix()))
      this.next();
    let value = attached ?? (words.includes('attached') ? undefined : this.next());
    // A shell's -c takes no value of its own: the first operand is the code.
    if (role === 'code' && invocation.row.language === 'shell' && (attached !== undefined || value?.startsWith('-'))) {
      for (let later = this.next(); later !== undefined; later = later.startsWith('-') ? this.next() : undefined)
        value = later;
    }
    if (value !== undefined && name) this.takeValue(role, name, value);
    const isOneOfMany =
      (role === 'code' || role === 'script') &&
      (!words.includes('first') || /perl|ruby/.test(invocation.row.language ?? ''));
    if (value !== undefined)
      invocation.given.push({
        role,
        value,
        rest: TAKES_THE_REST.includes(role) && !isOneOfMany ? this.rest() : [],
        isOption: true,
      });
    return true;
  }

  /** A row may say more about one value, as `--mode=yolo`, or one setting, as ssh's `ProxyCommand=…`. */
  private takeValue(role: Role, name: string, value: string): void {
    const find = (key: string): OptionWord[] | undefined => this.tables.map((table) => rowIn(table, key)).find(Boolean);
    applyOptionWords(this.invocation, find(`${name}=${value}`)?.filter((word) => word.startsWith('+')) ?? []);
    if (role !== 'setting') return;
    const [, key = '', text = ''] = /^\s*"?(\w[\w:.-]*)"?[\s=]*(.*)/s.exec(value) ?? [];
    const words = find(key.toLowerCase());
    if (!isKnown(value)) this.invocation.switches.add('acts');
    if (words) this.take(words, text);
    else if (!isKnown(value.charAt(0))) this.invocation.added.push('unresolved');
  }

  private operand(word: string): void {
    const { invocation } = this;
    const { commands, verbs, operands } = invocation.row;
    const expectsCommand = commands !== undefined && this.operands.length === 0;
    const inner = (expectsCommand ? rowIn(commands, word) : undefined) ?? rowIn(verbs, word);
    const mayBeValue = this.afterUnknownOption;
    this.afterUnknownOption = false;
    if ((expectsCommand || (verbs && this.operands.length === 0)) && isArbitrary(word) && !mayBeValue && !operands)
      invocation.added.push('unresolved');
    if (inner) this.descend(word, inner);
    else if (expectsCommand && mayBeValue && !operands) invocation.added.push('exec');
    else if (TAKES_THE_REST.includes(this.roleAt(this.operands.length))) {
      invocation.given.push({
        role: this.roleAt(this.operands.length),
        value: word,
        rest: this.rest(),
        isOption: false,
      });
    } else this.operands.push(word);
  }

  private descend(word: string, inner: Program): void {
    const { invocation } = this;
    const { language, ecosystem, stdin, commands } = invocation.row;
    // Only a word from our own table may stand in a refusal.
    if (commands && indexOf(commands).exact.has(word)) invocation.via += ` ${label(word)}`;
    invocation.subcommands.push(word);
    invocation.row = { language, ecosystem, stdin, ...inner };
    invocation.doing = inner.does ?? invocation.doing;
    if (inner.options) this.tables.unshift(inner.options);
    this.operands = [];
    this.optionsEnded = false;
  }
}

export function sortArguments(invocation: Invocation, args: readonly string[]): void {
  invocation.words = args;
  new Sorter(invocation, args).sort();
}
