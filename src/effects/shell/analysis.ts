import type { Effect } from '../effect.js';
import { isInside, type Located, locate } from '../paths.js';
import type { Checkout } from '../remotes.js';
import { derivedFrom, UNKNOWN } from '../unknown.js';
import type { World } from '../world.js';
import { fromEnvironment } from './environment.js';
import { Ownership } from './owners.js';
import type { Node } from './tree.js';

const MAX_STEPS = 50_000;
/** Work that grows with the files that a glob matches is no sign of a hostile command. */
const STEPS_PER_FILE = 50;
const MAX_FILES = 20_000;
/** Those further steps stop this long after the start. A call that runs into the hook's deadline leaves no claim to approve. */
const LATEST_MS = 6000;
const MAX_DEPTH = 40;
const MAX_FOLDERS = 4;
/** Text that is parsed or expanded, in all. */
const MAX_CHARS = 8 * 1024 * 1024;

export class TooComplex extends Error {}

/** Bash runs the command in `a[$(…)]` wherever it takes that text for a number or a variable's name, quoted or not. */
export function hasLiveSubscript(text: string): boolean {
  const start = text.search(/\w\[/);
  return start >= 0 && /\$[(\\]|`/.test(text.slice(start));
}

/** The same, in text that is hardly anything else. */
export function isLiveSubscript(text: string): boolean {
  return /\w\[[^\]\n]{0,100}(?:\$[(\\]|`[^`\s]{1,100}(?:\s|`\]$))/.test(text);
}

/** What a command reads on standard input. */
export interface Input {
  text: string;
  isPiped: boolean;
}

/** Runs nothing: each returns what the code would print, as far as that is known. */
export interface Interpreter {
  node(shell: Shell, node: Node, input?: Input): string;
  script(shell: Shell, text: string, input?: Input): string;
  words(shell: Shell, words: readonly string[], input?: Input): string;
  /** Expands text as a here-document's is expanded. */
  live(shell: Shell, text: string): string;
  /** Sets a variable for the programs that this shell starts. */
  export(shell: Shell, name: string, value: string): void;
}

/** What is shared by all the shells of one tool call. */
export class Analysis {
  effects: Effect[] = [];
  /** Files that the call itself writes, by real path. */
  readonly written = new Map<string, string>();
  /** Links that the call itself makes, and where they lead. */
  readonly links = new Map<string, string>();
  /** Where the call itself moves work to. */
  readonly moved = new Set<string>();
  /** Clones, worktrees and repositories that the call itself makes, by folder. */
  readonly checkouts = new Map<string, Checkout>();
  /** Text with escapes that `echo` printed, and what zsh and dash print in its place. */
  readonly echoed = new Map<string, string>();
  /** Scripts and tasks that are being looked into, so that one which calls itself ends. */
  readonly open = new Set<unknown>();
  /** The branch that the call itself last switched to. */
  branch: string | undefined;
  /** Words that the call itself gave to `git tag`. */
  readonly tags = new Set<string>();
  /** The last text of a variable or an argument that arithmetic would run. */
  subscript: string | undefined;
  readonly ownership: Ownership;
  private steps = 0;
  private files = 0;
  private readonly began: number;
  private effectsAtLimit: Effect[] | undefined;
  private chars = 0;
  private depth = 0;

  constructor(
    readonly world: World,
    readonly run: Interpreter,
  ) {
    this.began = world.clock?.() ?? 0;
    this.ownership = new Ownership(world.commands ?? []);
  }

  spend(chars = 0): void {
    this.chars += chars;
    const { limits } = this.world;
    const mostSteps = limits?.steps ?? MAX_STEPS + this.files * STEPS_PER_FILE;
    if (++this.steps > mostSteps || this.chars > (limits?.chars ?? MAX_CHARS)) throw new TooComplex();
    if (this.steps <= MAX_STEPS) return;
    this.effectsAtLimit ??= [...this.effects];
    if ((this.world.clock?.() ?? 0) - this.began <= LATEST_MS) return;
    // A yes is bound to the effects, so they must not depend on how far the time reached.
    this.effects = this.effectsAtLimit;
    throw new TooComplex();
  }

  /** The largest match counts, so that repeating a glob earns nothing. */
  allowFor(files: number): void {
    this.files = Math.min(Math.max(this.files, files), MAX_FILES);
  }

  nested<Result>(work: () => Result): Result {
    if (++this.depth > MAX_DEPTH) throw new TooComplex();
    try {
      return work();
    } finally {
      this.depth--;
    }
  }

  /** Runs `work` and keeps only some of the effects that it adds. */
  keeping(keep: (effect: Effect) => boolean, work: () => void): void {
    const start = this.effects.length;
    try {
      work();
    } finally {
      this.effects.push(...this.effects.splice(start).filter(keep));
    }
  }
}

/** One shell's variables, functions and folder. */
export class Shell {
  /** More than one where a `cd` may or may not have happened. */
  folders: readonly string[];
  private variables = new Map<string, string>();
  functions = new Map<string, Node>();
  parameters: readonly string[] | undefined;
  /** The folders that `popd` goes back to, the latest last. */
  pushed: readonly (readonly string[])[] = [];
  /** What the running function's `local` variables held before it. */
  shadowed: Map<string, string | undefined> | undefined;
  /** The functions of the shell that started this program. Unless exported, they do not reach it. */
  private inherited: ReadonlyMap<string, Node> | undefined;
  /** Variables and functions are shared with the parent until one of them changes. */
  private isShared = false;

  constructor(
    readonly analysis: Analysis,
    cwd: string,
  ) {
    this.folders = [cwd];
  }

  get world(): World {
    return this.analysis.world;
  }

  get cwd(): string {
    return this.folders[0] ?? UNKNOWN;
  }

  add(...effects: readonly Effect[]): void {
    const { owners } = this.analysis.ownership;
    for (const effect of effects)
      this.analysis.effects.push(effect.kind === 'read' || owners.length === 0 ? effect : { ...effect, owners });
  }

  locate(path: string): Located[] {
    this.analysis.spend(this.analysis.links.size);
    return (/^[/~]/.test(path) ? [this.cwd] : this.folders).map((folder) => {
      const at = locate(this.world, folder, path);
      return { ...at, real: this.throughNewLinks(at.named) ?? at.real };
    });
  }

  /** Where a path leads if it goes through links that this call makes. */
  private throughNewLinks(path: string): string | undefined {
    const [link, target] = [...this.analysis.links].find(([name]) => isInside(path, name)) ?? [];
    if (!link) return undefined;
    const { real } = locate(this.world, '/', target + path.slice(link.length));
    return this.analysis.nested(() => this.throughNewLinks(real)) ?? real;
  }

  variable(name: string): string | undefined {
    return this.variables.get(name);
  }

  assign(name: string, value: string | undefined): void {
    if (hasLiveSubscript(value ?? '')) this.analysis.subscript = value;
    if (value === undefined) this.own().variables.delete(name);
    else this.own().variables.set(name, value);
  }

  define(name: string, body: Node): void {
    this.own().functions.set(name, body);
  }

  child(): Shell {
    const child = Object.assign(new Shell(this.analysis, this.cwd), this);
    child.isShared = this.isShared = true;
    return child;
  }

  /** A child for another program to run in. */
  process(): Shell {
    return Object.assign(this.child(), { inherited: this.functions, shadowed: undefined });
  }

  /** Whether a function's name could still mean the program of that name. */
  mayLackFunction(name: string): boolean {
    return this.variables.has(`maybe ${name}`) || this.inherited?.get(name) === this.functions.get(name);
  }

  /** Takes on what a branch may have changed. Where the two ways differ, a value is no longer known. */
  join(branch: Shell): void {
    const folders = [...new Set([...branch.folders, ...this.folders])];
    this.folders = folders.length > MAX_FOLDERS ? [UNKNOWN] : folders;
    if (branch.parameters !== this.parameters) this.parameters = undefined;
    if (branch.pushed !== this.pushed) this.pushed = branch.pushed.map(() => [UNKNOWN]);
    if (branch.variables === this.variables) return;
    for (const [name, value] of branch.variables) {
      const before = this.variables.get(name) ?? fromEnvironment(this, name);
      if (before !== value) this.assign(name, before === undefined ? value : derivedFrom(before, value));
    }
    for (const [name, body] of branch.functions) {
      const before = this.functions.get(name);
      // If the branch did not run, the name still means a program.
      if (!before) this.assign(`maybe ${name}`, 'yes');
      if (before !== body) this.define(name, before ? { kind: 'sequence', nodes: [before, body] } : body);
    }
  }

  private own(): this {
    if (this.isShared) {
      this.analysis.spend(this.variables.size + this.functions.size);
      this.variables = new Map(this.variables);
      this.functions = new Map(this.functions);
      this.isShared = false;
    }
    return this;
  }
}
