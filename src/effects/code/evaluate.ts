import { defineClass, defineFunction, invoke } from './functions.js';
import { IMPORTS } from './imports.js';
import { stringValue } from './literals.js';
import type { Scope } from './scope.js';
import { isPart, type Node, partsOf, splitAt } from './tree.js';
import {
  combine,
  either,
  holdsOf,
  isEnvironment,
  joined,
  known,
  memberOf,
  named,
  unknown,
  type Value,
} from './value.js';

type Rule = (node: Node, scope: Scope) => Value;

const MAX_TURNS = 200;
const ASSIGNS = /^(?:=|:=|\+=|\.=|\|\|=|\?\?=)$/;
const MEMBER = /^(?:(?:Member|Subscript|Scoped|Field|Index)Expression|SelectorExpr|IndexExpr)$/;
const HOISTED = /^(?:Function(?:Declaration|Decl|Item)|MethodDecl)$/;

function valueOfAll(nodes: readonly Node[], scope: Scope): Value {
  const values = nodes.filter(isPart).map((node) => evaluate(node, scope));
  return values.length === 1 && values[0] ? values[0] : unknown(holdsOf(values));
}

/** The members of a list, mapping or argument list. A bare name gets the key `.name`, as in `{ body }`. */
function members(node: Node, scope: Scope): Value[] {
  const inner = node.kids.filter(({ name }) => !/^[()[\]{}]$/.test(name));
  if (inner.some(({ name }) => name === 'for')) return [loop(node, scope)];
  return splitAt(inner, ',').flatMap((group): Value[] => {
    const [first] = group;
    const isWrapped = first && /^(?:Property|Element|Pair|NamedArgument)$/.test(first.name);
    const kids = isWrapped ? first.kids : group;
    if (isWrapped && kids.some(({ name }) => name === 'ParamList')) return [defineFunction(first, scope, evaluate)];
    const at = kids.findIndex(({ text }) => /^(?:[:=]|=>)$/.test(text));
    const value = valueOfAll(kids.slice(at + 1), scope);
    const name = kids.find(isPart);
    if (at > 0 && name) return [{ ...value, key: /^\w+$/.test(name.text) ? name.text : evaluate(name, scope).text }];
    if (/^(?:\.\.\.|\*\*?)$/.test(kids[0]?.text ?? '') && value.items) return value.items.slice(0, 1001);
    return [{ ...value, key: kids.length === 1 && /^\w+$/.test(name?.text ?? '') ? `.${name?.text}` : undefined }];
  });
}

function list(node: Node, scope: Scope): Value {
  const items = members(node, scope);
  const value = { ...unknown(holdsOf(items)), items };
  if (node.text.startsWith('[')) scope.unit.note(value);
  return value;
}

function access(node: Node, scope: Scope): { receiver: Value; key: string } {
  const [object, ...rest] = partsOf(node);
  const receiver = object ? evaluate(object, scope) : unknown();
  const isComputed = node.text.endsWith(']');
  return { receiver, key: isComputed ? valueOfAll(rest, scope).text : (rest.at(-1)?.text ?? '') };
}

function call(node: Node, scope: Scope): Value {
  const [target, ...rest] = partsOf(node);
  if (!target) return unknown();
  const { receiver, key } = MEMBER.test(target.name) ? access(target, scope) : { receiver: unknown(), key: undefined };
  const callee = key === undefined ? evaluate(target, scope) : memberOf(receiver, key, true);
  const args = rest.flatMap((part) => (/^Arg|Tokens$/.test(part.name) ? members(part, scope) : evaluate(part, scope)));
  if (
    scope.unit.grammar === 'javascript' &&
    /^(?:call|apply|bind)$/.test(key ?? '') &&
    (receiver.origin || receiver.run)
  )
    return key === 'bind'
      ? receiver
      : invoke(receiver, unknown(), (key === 'apply' && args[1]?.items) || args.slice(1), scope);
  return invoke(callee, receiver, args, scope);
}

function store(target: Node, value: Value, scope: Scope): void {
  if (!MEMBER.test(target.name)) {
    scope.bind(target, value);
    return;
  }
  const { receiver, key } = access(target, scope);
  scope.unit.note(value);
  if (
    key === 'fetch' &&
    /^(?:globalThis|global|window)$/.test(receiver.origin ?? '') &&
    !/^fetch/.test(value.origin ?? '')
  )
    scope.unit.mocks.add(key);
  if (receiver.origin === 'module' || receiver.origin === 'exports')
    for (const item of key === 'exports' ? [{ ...value, key: 'default' }, ...(value.items ?? [])] : [{ ...value, key }])
      scope.variables.set(item.key?.replace(/^\./, '') ?? '', item);
  if (!receiver.run) receiver.holds |= value.holds;
  const at =
    receiver.items
      ?.slice(0, MAX_TURNS)
      .findLastIndex((item, index) => item.key?.replace(/^\./, '') === key || `${index}` === key) ?? -1;
  if (at >= 0) receiver.items?.splice(at, 1, { ...value, key: receiver.items[at]?.key });
  else receiver.items?.push({ ...value, key });
}

function assign(kids: readonly Node[], scope: Scope): Value {
  const at = kids.findIndex(({ text }) => ASSIGNS.test(text));
  if (at < 0) return valueOfAll(kids, scope);
  const targets = kids.slice(0, at).filter(isPart);
  const right = kids.slice(at + 1);
  const values = splitAt(right, ',').map((group) => assign(group, scope));
  const value = values.length === 1 && values[0] ? values[0] : { ...unknown(holdsOf(values)), items: values };
  const [target] = targets;
  const operator = kids[at]?.text.slice(0, -1) ?? '';
  if (kids.slice(0, at).some(({ name }) => name === ',')) scope.bindEach(targets, value);
  else if (target)
    store(target, /^:?$/.test(operator) ? value : combine(evaluate(target, scope), operator, value), scope);
  return value;
}

function branch(node: Node, scope: Scope): Value {
  scope.branches++;
  valueOfAll(node.kids, scope);
  scope.branches--;
  return unknown();
}

/** Loops and comprehensions. */
function loop(node: Node, scope: Scope): Value {
  const kids = node.kids.flatMap((kid) => (/^(?:For(?:Of|In)Spec|RangeClause)$/.test(kid.name) ? kid.kids : kid));
  const start = kids.findIndex(({ name }) => name === 'for');
  const at = kids.findIndex(({ name }) => /^(?:in|of|range)$/.test(name));
  const source = kids[at + 1];
  if (at < 0 || !source) return branch(node, scope);
  const targets = kids.slice(start, at).filter(isPart);
  const listed = evaluate(source, scope);
  const { items, holds } = kids[at]?.name === 'in' && isEnvironment(listed) ? unknown() : listed;
  const isListed = items?.length && items.length <= MAX_TURNS && scope.unit.spend();
  const rest = kids.slice(at + 2);
  let result = 0;
  for (const item of isListed ? [...items] : [unknown(holds)]) {
    for (const { text } of targets) scope.variables.delete(text);
    const only = targets.length === 1 || scope.unit.grammar === 'go' ? targets.at(-1) : undefined;
    if (only) scope.bind(only, item);
    else scope.bindEach(targets, item);
    (rest.some(({ name }) => name === 'for') ? loop : branch)({ ...node, kids: rest }, scope);
    result |= valueOfAll(kids.slice(0, start), scope).holds;
  }
  return unknown(result);
}

function block(node: Node, scope: Scope): Value {
  const isHoisted = (kid: Node): boolean =>
    HOISTED.test(kid.name) || (kid.name === 'ExportDeclaration' && kid.kids.some(isHoisted));
  return valueOfAll([...node.kids.filter(isHoisted), ...node.kids.filter((kid) => !isHoisted(kid))], scope);
}

const builtIn =
  (path: string): Rule =>
  (node, scope) =>
    invoke(
      named(path),
      unknown(),
      partsOf(node).map((part) => evaluate(part, scope)),
      scope,
    );

/** Keys are the grammars' names for nodes. Any other node is only a holder of its parts. */
const RULES: Record<string, Rule> = {
  'VariableName Identifier Name PropertyDefinition ImportMeta this self null None': ({ text }, scope) =>
    scope.get(text),
  ScopedIdentifier({ text }, scope) {
    const [first = '', ...rest] = text.split('::');
    return rest.reduce((value, key) => memberOf(value, key, true), scope.get(first));
  },
  'Number Integer': ({ text }) => known(text),
  'String RawString TemplateString FormatString': (node, scope) =>
    stringValue(node, scope.unit.grammar, (kid) => evaluate(kid, scope)),
  'Interpolation FormatReplacement': (node, scope) =>
    valueOfAll(
      node.kids.filter(({ name }) => !/^(?:Interpolation|Format)(?!String)/.test(name)),
      scope,
    ),
  ContinuedString: (node, scope) => joined(partsOf(node).map((part) => evaluate(part, scope))),
  ShellExpression: ({ text }, scope) => invoke(named('system'), unknown(), [known(text.slice(1, -1))], scope),
  'ArrayExpression TupleExpression SetExpression ObjectExpression DictionaryExpression LiteralValue': list,
  TypedLiteral: (node, scope) => valueOfAll(node.kids.slice(-1), scope),
  'MemberExpression SubscriptExpression ScopedExpression FieldExpression IndexExpression SelectorExpr IndexExpr'(
    node,
    scope,
  ) {
    const { receiver, key } = access(node, scope);
    return memberOf(receiver, key);
  },
  'CallExpression CallExpr NewExpression TaggedTemplateExpression MacroInvocation': call,
  DynamicImport: builtIn('import'),
  'EchoStatement PrintIntrinsic PrintStatement': builtIn('print'),
  'ThrowStatement RaiseStatement': builtIn('print'),
  'BinaryExpression BinaryExp'(node, scope) {
    const [left = unknown(), right] = partsOf(node).map((part) => evaluate(part, scope));
    const operator = node.kids.findLast((kid) => !isPart(kid))?.text ?? '';
    return right && !/^(?:as|satisfies)$/.test(node.kids[1]?.text ?? '') ? combine(left, operator, right) : left;
  },
  UnaryExpression(node, scope) {
    const value = valueOfAll(node.kids, scope);
    return /^(?:!|not|typeof)$/.test(node.kids[0]?.text ?? '') ? unknown() : value;
  },
  ConditionalExpression(node, scope) {
    const values = partsOf(node).map((part) => evaluate(part, scope));
    return either(values[scope.unit.grammar === 'python' ? 0 : 1] ?? unknown(), values.at(-1) ?? unknown());
  },
  'AssignmentExpression AssignStatement UpdateStatement NamedExpression Assignment VarDecl VarSpec ConstSpec LetDeclaration PropertyDeclaration':
    (node, scope) => assign(node.kids, scope),
  VariableDeclaration: (node, scope) => unknown(holdsOf(splitAt(node.kids, ',').map((group) => assign(group, scope)))),
  WithStatement({ kids }, scope) {
    let last = unknown();
    const enter = (): void => {
      for (const [at, kid] of kids.entries()) {
        if (kids[at - 1]?.name === 'as') scope.bind(kid, last);
        else if (isPart(kid)) last = evaluate(kid, scope);
      }
    };
    // A fixture that yields inside the block keeps it open for the test.
    if (/^\s*yield\b/m.test(kids.at(-1)?.text ?? '')) enter();
    else scope.unit.mocks.during([], enter);
    return unknown();
  },
  ReturnStatement(node, scope) {
    const value = assign(node.kids, scope);
    if (node.kids.some(isPart)) scope.returned = scope.returned ? either(value, scope.returned) : value;
    return unknown();
  },
  ExportDeclaration(node, scope) {
    if (node.kids.some(({ name }) => name === 'from')) IMPORTS.ImportDeclaration?.(node, scope);
    const value = valueOfAll(node.kids, scope);
    if (node.kids[1]?.name === 'default') scope.variables.set('default', value);
    return unknown();
  },
  DecoratedStatement(node, scope) {
    const { mocks, uncalled } = scope.unit;
    const definition = node.kids.at(-1) ?? node;
    const [value, active] = mocks.during([], () => [valueOfAll(node.kids, scope), mocks.active] as const);
    // What a decorator does with a function is not shown, so it is no longer known by its name alone.
    const own = uncalled.get(definition);
    if (own) own.name = '';
    const methods = definition.kids.at(-1)?.kids.flatMap((kid) => [kid, ...kid.kids.slice(-1)]) ?? [];
    for (const pending of own ? [own] : methods.flatMap((method) => uncalled.get(method) ?? [])) {
      const { run } = pending;
      if (active !== mocks.active) pending.run = () => mocks.during(active, run);
    }
    return unknown(value.holds);
  },
  Decorator(node, scope) {
    const [first = '', ...rest] = node.kids.filter(({ name }) => name === 'VariableName').map(({ text }) => text);
    const given = node.kids.find(({ name }) => name === 'ArgList');
    const args = given ? members(given, scope) : [];
    const { origin = '' } = rest.reduce((value, key) => memberOf(value, key, true), scope.get(first));
    scope.unit.mocks.note({ path: origin, receiver: unknown(), args });
    return given ? unknown(holdsOf(args)) : valueOfAll(node.kids, scope);
  },
  ExpressionStatement(node, scope) {
    const [made] = partsOf(node);
    const [callee, given] = made && /^(?:New|Call)Expression$/.test(made.name) ? partsOf(made) : [];
    // A function that is made and thrown away is a check of syntax.
    const isDropped = callee?.text === 'Function' && scope.get('Function').origin === 'Function';
    return valueOfAll(isDropped && given ? [given] : node.kids, scope);
  },
  'IfStatement IfExpression TryStatement WhileStatement SwitchStatement MatchStatement ForeachStatement': branch,
  'ForStatement ForExpression ComprehensionExpression ArrayComprehensionExpression DictionaryComprehensionExpression SetComprehensionExpression':
    loop,
  'Script SourceFile Block': block,
  'FunctionDeclaration FunctionDefinition FunctionExpression ArrowFunction LambdaExpression MethodDeclaration FunctionDecl MethodDecl FunctionLiteral FunctionItem ClosureExpression':
    (node, scope) => defineFunction(node, scope, evaluate),
  'ClassDeclaration ClassDefinition ClassExpression': (node, scope) => defineClass(node, scope, evaluate),
};

const RULE_OF = new Map(
  Object.entries(RULES).flatMap(([names, rule]) => names.split(' ').map((name): [string, Rule] => [name, rule])),
);

/** Follows the code once, from top to bottom and through every branch, and gives its value as far as that is shown. */
export function evaluate(node: Node, scope: Scope): Value {
  scope.unit.spend();
  IMPORTS[node.name]?.(node, scope);
  return RULE_OF.get(node.name)?.(node, scope) ?? valueOfAll(node.kids, scope);
}
