import type * as bash from 'unbash';
import { forEachChild, parse } from 'unbash';

// The only file that knows unbash. It turns that tree into the few shapes that matter for effects.

export type Part =
  | { kind: 'text'; text: string; isQuoted: boolean }
  | {
      kind: 'variable';
      name: string;
      isQuoted: boolean;
      /** The word of `${X:-y}`, or of `${X:=y}`, which also `assigns` it. */
      fallback?: Word;
      assigns?: boolean;
      /** The word of `${X:+y}`. */
      ifSet?: Word;
      /** `${!X}`: the variable that X names. */
      isIndirect?: boolean;
      /** The words of an operation such as `${X%y}`, whose result we do not work out. */
      changes?: Word[];
    }
  | { kind: 'output'; script: Node; isQuoted: boolean }
  | { kind: 'pipe'; script: Node; writes: boolean }
  /** Arithmetic or a length: harmless text, whatever runs to make it. */
  | { kind: 'number'; scripts: Node[] };

export interface Word {
  parts: Part[];
  /** Has an unquoted glob or brace expansion. */
  expands: boolean;
}

export interface Assignment {
  name: string;
  values: Word[];
  isPlain: boolean;
}

export interface Redirect {
  kind: 'read' | 'write' | 'append' | 'text';
  word: Word;
  /** It moves standard input or output, not some other descriptor. */
  isStandard: boolean;
}

export type Node =
  | { kind: 'command'; assignments: Assignment[]; words: Word[]; redirects: Redirect[] }
  | { kind: 'sequence' | 'pipeline'; nodes: Node[] }
  | { kind: 'chain'; nodes: Node[]; operators: readonly string[] }
  | { kind: 'subshell' | 'branch' | 'loop'; body: Node }
  | { kind: 'for'; name: string; words: Word[]; body: Node }
  | { kind: 'function'; name: string; body: Node }
  | { kind: 'redirected'; body: Node; redirects: Redirect[] }
  /** Text and variables are taken for numbers here. */
  | { kind: 'arithmetic'; text: string }
  | { kind: 'broken' };

const sequence = (nodes: Node[]): Node => ({ kind: 'sequence', nodes });
const literal = (text: string): Word => ({ parts: [{ kind: 'text', text, isQuoted: true }], expands: false });

function scriptsIn(node: bash.SyntaxNode, found: Node[] = []): Node[] {
  forEachChild(node, (child) =>
    child.type === 'Script' ? found.push({ kind: 'subshell', body: script(child) }) : scriptsIn(child, found),
  );
  return found;
}

/** The text in a node that no substitution makes. */
function plainTextIn(node: bash.SyntaxNode): string {
  if (node.type === 'Script') return '';
  if (node.type === 'Literal' || node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted') return node.value;
  if (node.type === 'Word' && !node.parts) return node.value;
  let text = '';
  forEachChild(node, (child) => {
    text += plainTextIn(child);
  });
  return text;
}

function arithmetic(node: bash.SyntaxNode): Node[] {
  return [...scriptsIn(node), { kind: 'arithmetic', text: plainTextIn(node) }];
}

function parts(part: bash.WordPart, isQuoted: boolean): Part[] {
  switch (part.type) {
    case 'Literal':
    case 'Glob':
      return [
        { kind: 'text', text: part.value, isQuoted },
        ...(part.type === 'Glob' && part.parts ? hidden(part) : []),
      ];
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ kind: 'text', text: part.value, isQuoted: true }];
    case 'DoubleQuoted':
    case 'LocaleString':
      return [{ kind: 'text', text: '', isQuoted: true }, ...part.parts.flatMap((inner) => parts(inner, true))];
    case 'SimpleExpansion':
      return [{ kind: 'variable', name: part.text.slice(1), isQuoted }];
    case 'ParameterExpansion': {
      const { parameter: name, operation, prefix, index } = part;
      // This one runs the substitutions in the variable's text.
      if (part.text.endsWith('@P}')) return [{ kind: 'number', scripts: [...scriptsIn(part), { kind: 'broken' }] }];
      if (prefix === '#') return [{ kind: 'number', scripts: scriptsIn(part) }];
      if (prefix === '!' && !index && !operation) return [{ kind: 'variable', name, isQuoted, isIndirect: true }];
      if (operation?.type === 'Default' && /[-=+]$/.test(operation.operator) && !prefix && !index) {
        const operand = word(operation.operand);
        return operation.operator.endsWith('+')
          ? [{ kind: 'variable', name, isQuoted, ifSet: operand }]
          : [{ kind: 'variable', name, isQuoted, fallback: operand, assigns: operation.operator.endsWith('=') }];
      }
      const isPlain =
        !prefix &&
        (!index || index.text === '@') &&
        (!operation || (operation.type === 'Default' && operation.operator.endsWith('?') && !operation.operand.parts));
      const changes = isPlain
        ? undefined
        : [
            {
              parts: [{ kind: 'number', scripts: prefix || index ? arithmetic(part) : scriptsIn(part) } as const],
              expands: false,
            },
          ];
      // An array is kept as one text, and even in quotes gives a word for each element.
      return [{ kind: 'variable', name, isQuoted: isQuoted && index?.text !== '@', changes }];
    }
    case 'CommandExpansion':
      return [{ kind: 'output', script: script(part.script), isQuoted }];
    case 'ProcessSubstitution':
      return [{ kind: 'pipe', script: script(part.script), writes: part.operator === '>' }];
    case 'ArithmeticExpansion':
      return [{ kind: 'number', scripts: arithmetic(part) }];
    case 'ExtendedGlob':
      return [{ kind: 'text', text: '*', isQuoted: false }, ...hidden(part)];
    case 'BraceExpansion':
      return part.parts
        ? [
            { kind: 'text', text: '{', isQuoted: false },
            ...part.parts.flatMap((inner) => parts(inner, false)),
            { kind: 'text', text: '}', isQuoted: false },
          ]
        : [{ kind: 'text', text: part.text, isQuoted: false }];
  }
}

function hidden(node: bash.SyntaxNode): Part[] {
  const scripts = scriptsIn(node);
  return scripts.length > 0 ? [{ kind: 'number', scripts }] : [];
}

function word(from: bash.Word): Word {
  if (!from.parts)
    return { parts: [{ kind: 'text', text: from.value, isQuoted: from.text.startsWith('\\') }], expands: false };
  const expands = from.parts.some(
    ({ type }) => type === 'Glob' || type === 'ExtendedGlob' || type === 'BraceExpansion',
  );
  return { parts: from.parts.flatMap((part) => parts(part, false)), expands };
}

function assignment(from: bash.Assignment): Assignment {
  const values = from.value.type === 'Word' ? [word(from.value)] : from.value.elements.map(word);
  return {
    name: from.name,
    values: from.index ? [...values, word(from.index)] : values,
    isPlain: !from.append && !from.index,
  };
}

/** `export X=y` has an assignment where other commands have a word. */
function argument(from: bash.CommandArgument): Word {
  if (from.type === 'Word') return word(from);
  const { name, values, isPlain } = assignment(from);
  const joined = values.flatMap((value, index) => [...literal(index > 0 ? ' ' : '').parts, ...value.parts]);
  const quoted = joined.map((part) =>
    'isQuoted' in part && part.kind !== 'text' ? { ...part, isQuoted: true } : part,
  );
  return { parts: [...literal(`${name}${isPlain ? '' : '+'}=`).parts, ...quoted], expands: false };
}

function redirects(from: bash.Redirection): Redirect[] {
  const descriptor = from.descriptor?.type === 'FileDescriptor' ? from.descriptor.value : from.descriptor && -1;
  const isStandard = descriptor === undefined || descriptor === (from.operator.startsWith('<') ? 0 : 1);
  if (from.type === 'HereDoc') {
    const body = from.body.parts
      ? { parts: from.body.parts.flatMap((part) => parts(part, true)), expands: false }
      : literal(from.body.text);
    return [{ kind: 'text', word: body, isStandard }];
  }
  if (!from.target || (from.operator.endsWith('&') && /^(?:\d+-?|-)$/.test(from.target.text))) return [];
  const target = word(from.target);
  if (from.type === 'HereString') return [{ kind: 'text', word: target, isStandard }];
  const kinds = {
    '<': ['read'],
    '<&': ['read'],
    '<>': ['read', 'append'],
    '>>': ['append'],
    '&>>': ['append'],
  } as const;
  return (kinds[from.operator as keyof typeof kinds] ?? ['write' as const]).map((kind) => ({
    kind,
    word: target,
    isStandard,
  }));
}

function node(from: bash.PipelineNode | bash.AndOr | bash.CompoundList | bash.Statement): Node {
  const branch = (...inner: bash.CompoundList[]): Node => ({ kind: 'branch', body: sequence(inner.map(node)) });
  switch (from.type) {
    case 'Statement':
      return from.background ? { kind: 'subshell', body: node(from.command) } : node(from.command);
    case 'CompoundList':
      return sequence(from.commands.map(node));
    case 'AndOr':
      return { kind: 'chain', nodes: from.commands.map(node), operators: from.operators };
    case 'Pipeline':
      return { kind: from.commands.length > 1 ? 'pipeline' : 'sequence', nodes: from.commands.map(node) };
    case 'Command':
      return {
        kind: 'command',
        assignments: from.prefix.flatMap((item) => (item.type === 'Assignment' ? [assignment(item)] : [])),
        words: [...(from.name ? [from.name] : []), ...from.args].map(argument),
        redirects: from.redirects.flatMap(redirects),
      };
    case 'Redirected':
      return { kind: 'redirected', body: node(from.command), redirects: from.redirects.flatMap(redirects) };
    case 'BraceGroup':
      return node(from.body);
    case 'Subshell':
    case 'Coproc':
      return { kind: 'subshell', body: node(from.body) };
    case 'If':
      return sequence([
        node(from.clause),
        branch(from.then),
        ...from.elif.map((elif) => branch(elif.clause, elif.then)),
        ...(from.else ? [branch(from.else)] : []),
      ]);
    case 'Case':
      return sequence([
        ...[from.word, ...from.items.flatMap((item) => item.pattern)].flatMap((inner) => scriptsIn(inner)),
        ...from.items.map((item) => branch(item.body)),
      ]);
    case 'While':
      return { kind: 'loop', body: sequence([node(from.clause), node(from.body)]) };
    case 'For':
    case 'Select': {
      const all: Word = { parts: [{ kind: 'variable', name: '@', isQuoted: false }], expands: false };
      return { kind: 'for', name: from.name.value, words: from.wordlist?.map(word) ?? [all], body: node(from.body) };
    }
    case 'ArithmeticFor':
      return sequence([
        ...[from.initialize, from.test, from.update].flatMap((inner) => (inner ? arithmetic(inner) : [])),
        { kind: 'loop', body: node(from.body) },
      ]);
    case 'Function':
      return { kind: 'function', name: from.name.value, body: node(from.body) };
    case 'TestCommand':
    case 'ArithmeticCommand':
      return sequence(arithmetic(from));
  }
}

/** unbash is tolerant, so each nested script's errors are looked at. What did parse is still judged. */
function script(from: bash.ParsedScript | undefined): Node {
  const nodes = from?.commands.map(node) ?? [];
  return sequence(!from || from.errors?.length ? [...nodes, { kind: 'broken' }] : nodes);
}

export function parseScript(text: string): Node {
  return script(parse(text));
}
