import type { Mocks } from './mocks.js';
import type { Grammar, Node } from './tree.js';
import { partsOf, splitAt } from './tree.js';
import { type Call, either, holdsOf, isKnown, memberOf, named, unknown, type Value } from './value.js';

/** One file, or one piece of inline code. */
export interface Unit {
  grammar: Grammar;
  isImported: boolean;
  path: string | undefined;
  mocks: Mocks;
  /** Functions that nothing has been seen to call. */
  uncalled: Map<Node, { name: string; run(): void }>;
  /** Told of each call of a function that the code does not define, innermost first; gives its result. */
  call(call: Call): Value;
  /** Told of each value that is given a name. */
  note(value: Value): void;
  import(specifier: string): Value;
  /** Counts a step, and says whether there is time left to follow each turn of a loop. */
  spend(): boolean;
}

export class Scope {
  readonly variables = new Map<string, Value>();
  returned: Value | undefined;
  /** How many statements that may not run enclose the current one. */
  branches = 0;

  constructor(
    readonly unit: Unit,
    readonly parent?: Scope,
  ) {}

  get(name: string): Value {
    return this.ownerOf(name)?.variables.get(name) ?? named(name);
  }

  set(name: string, value: Value, isDeclared: boolean): void {
    const owner = (isDeclared ? this : this.ownerOf(name)) ?? this;
    const before = owner.variables.get(name);
    const mayStay = before && (this.branches > 0 || owner !== this) && (isKnown(before) || before.holds > 0);
    this.unit.note(value);
    owner.variables.set(name, mayStay ? either(value, before) : value);
  }

  /** Gives a value to a name, or its parts to the names in a pattern. */
  bind(target: Node, value: Value): void {
    if (target.name === 'ObjectPattern') {
      for (const property of partsOf(target)) {
        const [key, name = key] = partsOf(property);
        const isRest = property.kids[0]?.name === 'Spread';
        const into = property.kids[1]?.text === ':' ? name : key;
        if (key && into) this.bind(into, isRest ? value : memberOf(value, key.text.replace(/["']/g, '')));
      }
    } else if (/^(?:Array|Tuple|List)/.test(target.name)) {
      this.bindEach(
        splitAt(target.kids, ',').flatMap((group) => partsOf({ ...target, kids: group })[0] ?? []),
        value,
      );
    } else {
      const isDeclared = this.unit.grammar === 'python' || !/^(?:VariableName|Identifier)$/.test(target.name);
      this.set(target.text, value, isDeclared);
    }
  }

  bindEach(targets: readonly Node[], value: Value): void {
    for (const [at, target] of targets.entries()) {
      // Go gives its result first, and then an error.
      const whole = this.unit.grammar === 'go' && at === 0 ? value : unknown(holdsOf([value]));
      this.bind(target, value.items?.[at] ?? whole);
    }
  }

  private ownerOf(name: string): Scope | undefined {
    return this.variables.has(name) ? this : this.parent?.ownerOf(name);
  }
}
