import type { Scope } from './scope.js';
import { type Node, partsOf, splitAt } from './tree.js';
import { memberOf, named } from './value.js';

const unquoted = (node: Node | undefined): string => node?.text.slice(1, -1) ?? '';
const textOf = (nodes: readonly Node[]): string => nodes.map(({ text }) => text).join('');

function importJavaScript(node: Node, scope: Scope): void {
  if (node.kids[1]?.name === 'type') return;
  const module = scope.unit.import(unquoted(node.kids.find(({ name }) => name === 'String')));
  for (const kid of node.kids) {
    if (kid.name === 'VariableDefinition')
      scope.set(kid.text, module.items?.find(({ key }) => key === 'default') ?? module, true);
    if (!kid.name.endsWith('Group')) continue;
    for (const kids of splitAt(kid.kids, ',')) {
      const [name, alias = name] = partsOf({ ...kid, kids });
      if (name && alias) scope.set(alias.text, memberOf(module, name.text), true);
    }
  }
}

function importPython({ kids }: Node, scope: Scope): void {
  const at = kids.findIndex(({ name }) => name === 'import');
  const from = textOf(kids.slice(1, at));
  const module = at > 0 ? scope.unit.import(from) : undefined;
  if (kids.at(-1)?.text === '*') {
    for (const name of ['run', 'call']) scope.set(name, named(`${from}.${name}`), true);
    for (const item of module?.items ?? []) scope.set(item.key ?? '', item, true);
  }
  const listed = kids.slice(at + 1).filter(({ name }) => !/^[()]$/.test(name));
  for (const group of splitAt(listed, ',')) {
    const [name = '', alias = name] = splitAt(group, 'as').map(textOf);
    const own = scope.unit.import(module ? `${from.replace(/\.$/, '')}.${name}` : name);
    scope.set(alias, module && !own.items ? memberOf(module, name) : own, true);
  }
}

/** What each kind of import statement gives a name to. */
export const IMPORTS: Record<string, (node: Node, scope: Scope) => void> = {
  ImportDeclaration: importJavaScript,
  ImportStatement: importPython,
  ImportSpec({ kids: [alias, path] }, scope) {
    if (alias && path) scope.set(alias.text, named(unquoted(path).replace(/.*\//, '')), true);
  },
  UseAsClause({ kids }, scope) {
    scope.set(kids.at(-1)?.text ?? '', named(kids[0]?.text.replaceAll('::', '.') ?? ''), true);
  },
};
