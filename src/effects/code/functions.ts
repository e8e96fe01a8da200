import { isFixture } from './mocks.js';
import { Scope } from './scope.js';
import { isPart, type Node, partsOf, splitAt } from './tree.js';
import { type Call, either, holdsOf, isKnown, named, unknown, type Value } from './value.js';

export type Evaluate = (node: Node, scope: Scope) => Value;

const NAME = /^(?:Variable(?:Definition|Name)|PropertyDefinition|DefName|FieldName|Name|BoundIdentifier)$/;
const PARAMETERS = /^(?:ParamList|Parameters)$/;
/** A handler that a module registers runs on a request, not when the module is loaded. */
const REGISTERS = /\.(?:get|post|put|patch|delete|all|use|route|on|command|action|tool|handle|addEventListener)$/;
const MAX_OTHERS = 3;

function bindParameters(list: Node, args: readonly Value[], scope: Scope, evaluate: Evaluate): void {
  const flat = list.kids.flatMap((kid) => (kid.name === 'Parameter' ? kid.kids : kid));
  const positional = args.filter(({ key }) => key === undefined || key.startsWith('.'));
  for (const group of splitAt(flat, ',')) {
    const [target, fallback] = group.filter(isPart);
    if (!target || /^(?:self|cls)$/.test(target.text)) continue;
    const isRest = group.some(({ text }) => text === '...' || text === '*');
    const given = isRest
      ? { ...unknown(holdsOf(positional)), items: positional.splice(0) }
      : (args.find(({ key }) => key === target.text) ?? positional.shift());
    const hasDefault = fallback && group.some(({ text }) => text === '=');
    scope.variables.set(target.text, unknown());
    const fixture = !given && !hasDefault && isFixture(target.text) ? named(target.text) : undefined;
    if (fixture) scope.unit.mocks.note({ path: target.text, receiver: unknown(), args: [] });
    scope.bind(target, given ?? fixture ?? (hasDefault ? evaluate(fallback, scope) : unknown()));
  }
}

/** A function's body is followed at each call, with that call's arguments. */
export function defineFunction(node: Node, outer: Scope, evaluate: Evaluate): Value {
  const at = node.kids.findIndex(({ name }) => PARAMETERS.test(name));
  const isMethod = node.name === 'MethodDecl';
  const own = (isMethod ? node.kids : node.kids.slice(0, Math.max(at, 0))).find(({ name }) => NAME.test(name));
  const list = node.kids.filter(({ name }) => PARAMETERS.test(name))[isMethod ? 1 : 0];
  const body = partsOf(node).at(-1);
  const results = new Map<string, Value>();
  let isRunning = false;
  const { mocks, isImported, path } = outer.unit;
  const follow = (args: readonly Value[]): Value => {
    outer.unit.uncalled.delete(node);
    if (isImported && mocks.coversOwn(own?.text ?? '', path, args)) return unknown();
    const isPlain = args.length > 0 && args.every((arg) => !arg.items && !arg.run && !arg.other);
    const signature = isPlain ? JSON.stringify([args, mocks.active]) : '';
    if (isRunning || !body) return unknown(holdsOf(args));
    const earlier = results.get(signature);
    if (earlier) return earlier;
    const scope = new Scope(outer.unit, outer);
    if (list) bindParameters(list, args, scope, evaluate);
    isRunning = true;
    const last = evaluate(body, scope);
    isRunning = false;
    const result = scope.returned ?? (/^(?:Block|Body)$/.test(body.name) ? unknown() : last);
    if (isPlain) results.set(signature, result);
    return result;
  };
  const isOneTest = /^test/.test(own?.text ?? '');
  const run = (args: readonly Value[]): Value => (isOneTest ? mocks.during([], () => follow(args)) : follow(args));
  outer.unit.uncalled.set(node, { name: own?.text ?? '', run: () => run([]) });
  const value = { ...unknown(), run, key: own?.text };
  if (own) outer.variables.set(own.text, value);
  return value;
}

/** A class stands for all of its instances. */
export function defineClass(node: Node, outer: Scope, evaluate: Evaluate): Value {
  const scope = new Scope(outer.unit, outer);
  const items: Value[] = [];
  const value: Value = { ...unknown(), items };
  value.run = (args) => {
    items.find(({ key }) => /^(?:__init__|constructor)$/.test(key ?? ''))?.run?.(args);
    return value;
  };
  const own = node.kids.find(({ name }) => NAME.test(name));
  if (own) outer.variables.set(own.text, value);
  for (const part of partsOf(node)) evaluate(part, scope);
  for (const [key, member] of scope.variables) items.push({ ...member, key });
  // A method's name must not hide a function of that name from the other methods.
  scope.variables.clear();
  for (const name of ['this', 'self', 'cls', '$this']) scope.variables.set(name, value);
  return value;
}

function callOnce(callee: Value, call: Call, scope: Scope): Value {
  const { path, receiver, args } = call;
  if (callee.run) return callee.run(args);
  if (receiver.items && /\.(?:push|append|extend)$/.test(path)) {
    receiver.items.push(...args.flatMap((arg) => (path.endsWith('extend') && arg.items) || arg).slice(0, 100));
    receiver.holds |= holdsOf(args);
  }
  const result = scope.unit.call(call);
  if (scope.unit.isImported && REGISTERS.test(path)) return result;
  const holds = holdsOf([receiver, result]);
  const members = receiver.items?.length && scope.unit.spend() ? receiver.items.slice(0, 200) : [unknown(holds)];
  const given = args.flatMap(({ run }) =>
    run ? members.map((one) => run([{ ...one, key: undefined }, unknown(holds)])) : [],
  );
  return given.length > 0 && !isKnown(result) ? { ...result, holds: result.holds | holdsOf(given) } : result;
}

/** Makes the call once for each value that a branch may have left in its arguments. */
export function invoke(callee: Value, receiver: Value, args: Value[], scope: Scope, others = 0): Value {
  const result = callOnce(callee, { path: callee.origin ?? '', receiver, args }, scope);
  if (others >= MAX_OTHERS || !args.some(({ other }) => other)) return result;
  const next = args.map((arg) => (arg.other ? { ...arg.other, key: arg.key } : arg));
  return either(result, invoke(callee, receiver, next, scope, others + 1));
}
