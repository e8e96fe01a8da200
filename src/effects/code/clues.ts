import { posix } from 'node:path';
import type { Clue } from '../clue.js';
import type { Language } from '../programs.js';
import { UNKNOWN } from '../unknown.js';
import { cluesOfCall, isCalled, resultOf } from './calls.js';
import { evaluate } from './evaluate.js';
import { cluesByName, namesFacility } from './facilities.js';
import { Mocks } from './mocks.js';
import { builtRequest, cluesOfTraffic, isUrl, noTraffic, noteTraffic, type Traffic } from './network.js';
import { cluesOfOwnUse, OUR_LIBRARY, OUR_PROGRAM, withOwnCommands } from './own-use.js';
import { Scope, type Unit } from './scope.js';
import { type Grammar, hasGrammar, parse, TooLarge } from './tree.js';
import { type Call, HIDDEN, isKnown, known, named, unknown, type Value } from './value.js';

export type CodeLanguage = Language | Grammar;

export interface Source {
  path: string;
  text: string;
}

export interface Reading {
  path?: string;
  /** A runner loads it. Tests start programs and servers whose names are made at run time. */
  isTest?: boolean;
  /** The local module that an import names, if it is one to look into. */
  load?(specifier: string, from: string | undefined): Source | undefined;
}

const MAX_LENGTH = 2 << 20;
const MAX_CLUES = 1000;
const MAX_EVALS = 2;
const MAX_STEPS = 2_000_000;
const LEISURELY_STEPS = 100_000;
const CLIENT_IMPORT =
  /\b(?:import|from|require|use)\b[^\n]{0,60}\b(?:requests|httpx|aiohttp|urllib3?|axios|got|undici|superagent|net\/http)\b/;
const TEXT_ONLY =
  /^(?:p?print\w*|Print\w*|puts|echo|say|console\.\w+|replace\w*|g?sub|write\w*|append\w*|startswith|startsWith|includes|expect|to[A-Z]\w*|assert\w*|\w*Error)$/;
const IMPORTS = /^(?:require|import|__import__|importlib\.import_module|(?:module\.)?createRequire)$/;
const RUNS_TEXT = /^(?:eval|Function|vm\.(?:run\w+|Script))$/;
const REFLECTS = /\b(?:globals|locals|vars|getattr|eval|exec|globalThis|call_user_func\w*|fire)\b/;

function nameOwnPath({ variables }: Scope, path: string): void {
  const folder = known(posix.dirname(path));
  for (const name of ['__filename', '__file__', '__FILE__']) variables.set(name, known(path));
  for (const name of ['__dirname', '__DIR__']) variables.set(name, folder);
  variables.set('import.meta', {
    ...named('import.meta'),
    items: ['dir', 'dirname'].map((key) => ({ ...folder, key })),
  });
}

/** One reading of a piece of code and of the local modules that it imports. */
class Reader {
  readonly clues = new Map<string, Clue>();
  readonly traffic: Traffic = noTraffic();
  private readonly mocks: Mocks;
  private readonly modules = new Map<string, Value>();
  private steps = 0;
  private evals = 0;

  constructor(
    private readonly grammar: Grammar,
    private readonly reading: Reading,
  ) {
    this.mocks = new Mocks(reading.isTest === true);
  }

  read(text: string, path: string | undefined, isImported: boolean): Scope {
    const namesClient = CLIENT_IMPORT.test(text);
    const unit: Unit = {
      grammar: this.grammar,
      isImported,
      path,
      mocks: this.mocks,
      uncalled: new Map(),
      call: (call) => this.call(call, scope, namesClient),
      note: (value) => this.note(value),
      import: (specifier) => this.import(specifier, path),
      spend: () => {
        if (++this.steps > MAX_STEPS) throw new TooLarge();
        return this.steps < LEISURELY_STEPS;
      },
    };
    const scope = new Scope(unit);
    // A test's paths stay unknown: what lies beside it is fixtures and the project's own programs.
    if (path && !this.reading.isTest) nameOwnPath(scope, path);
    this.run(text, scope);
    if (isImported) return scope;
    const uses = new Map<string, number>();
    for (const [word] of text.matchAll(/[\w$]+/g)) uses.set(word, (uses.get(word) ?? 0) + 1);
    const runsAll = this.reading.isTest || REFLECTS.test(text);
    // A function that is named anywhere else may be called in a way that we do not follow.
    const swept = new Set<unknown>();
    for (const [node, { name, run }] of unit.uncalled) {
      if (swept.has(node)) continue;
      swept.add(node);
      const isOnlyDefined = uses.get(name) === 1 && scope.variables.has(name) && !/^(?:main|init)$/.test(name);
      if (runsAll || !isOnlyDefined) run();
    }
    return scope;
  }

  private add(...clues: Clue[]): void {
    for (const clue of clues) this.clues.set(JSON.stringify(clue), clue);
    if (this.clues.size > MAX_CLUES || this.traffic.clues.length > MAX_CLUES) throw new TooLarge();
  }

  private run(text: string, scope: Scope): Value {
    if (text.length > MAX_LENGTH) throw new TooLarge();
    const { root, isBroken } = parse(text, this.grammar);
    if (isBroken && namesFacility(text)) this.add({ kind: 'unresolved' });
    return evaluate(root, scope);
  }

  private note(value: Value): void {
    for (const item of [value, ...(value.items?.slice(0, 100) ?? [])])
      if (isUrl(item) && !item.text.includes('\n')) this.traffic.spare.add(item.text);
  }

  private import(specifier: string, from: string | undefined): Value {
    if (OUR_PROGRAM.test(specifier)) this.add({ kind: 'tamper' });
    const source = this.reading.load?.(specifier, from);
    if (!source)
      return named(OUR_LIBRARY.test(specifier) ? 'devops-guard' : specifier.replace(/^node:|\/promises$/g, ''));
    const module = this.modules.get(source.path) ?? { ...unknown(), items: [] };
    if (this.modules.has(source.path)) return module;
    this.modules.set(source.path, module);
    const { variables } = this.read(source.text, source.path, true);
    module.items = [...variables].map(([key, value]) => ({ ...value, key }));
    module.run = module.items.find(({ key }) => key === 'default')?.run;
    return module;
  }

  private call(call: Call, scope: Scope, namesClient: boolean): Value {
    const { path, args } = call;
    const isTest = this.reading.isTest === true;
    const [first] = args;
    if (IMPORTS.test(path) && first) {
      if (path.endsWith('createRequire')) return named('require');
      if (first.text.startsWith('data:') || first.holds & HIDDEN) this.add({ kind: 'unresolved' });
      if (!isUrl(first)) return scope.unit.import(first.text);
    }
    this.add(...cluesOfOwnUse(call, isTest));
    const standIn = this.mocks.note(call) ?? builtRequest(call, this.traffic);
    if (standIn) return standIn;
    const isMocked = this.mocks.covers(call, scope.unit.isImported);
    if (noteTraffic(call, isMocked ? noTraffic() : this.traffic, namesClient))
      return { ...unknown(isMocked ? 0 : HIDDEN), origin: path.endsWith('Request') ? path : 'response' };
    if (!isCalled(call, TEXT_ONLY)) for (const arg of args) this.note(arg);
    const code = path === 'Function' ? args.at(-1) : first;
    if (code && (RUNS_TEXT.test(path) || (path === 'exec' && this.grammar === 'python'))) {
      const isShown = isKnown(code) && !code.text.includes(UNKNOWN) && !(code.holds & HIDDEN);
      if (!isShown || this.evals >= MAX_EVALS) this.add({ kind: 'unresolved' });
      else {
        this.evals++;
        const result = this.run(code.text, scope);
        this.evals--;
        return result;
      }
    } else if (!(isMocked && scope.unit.isImported)) this.add(...cluesOfCall(call, isTest));
    return resultOf(call);
  }
}

/**
 * What code would do, as far as its text shows. `UNKNOWN` in a clue stands for text that it does not show.
 * Code past the limits on size, nesting, steps and number of clues is `unresolved`.
 */
export function cluesInCode(text: string, language: CodeLanguage, reading: Reading = {}): Clue[] {
  const isTest = reading.isTest === true;
  if (text.length > MAX_LENGTH) return [{ kind: 'unresolved' }];
  if (!hasGrammar(language)) return withOwnCommands(cluesByName(text, isTest), text);
  const reader = new Reader(language, reading);
  const cutOff: Clue[] = [];
  try {
    reader.read(text, reading.path, false);
  } catch (error) {
    if (!(error instanceof TooLarge || error instanceof RangeError)) throw error;
    cutOff.push({ kind: 'unresolved' });
  }
  const all = [...reader.clues.values(), ...cluesOfTraffic(reader.traffic, isTest), ...cutOff];
  return withOwnCommands([...new Map(all.map((clue) => [JSON.stringify(clue), clue])).values()], isTest ? '' : text);
}
