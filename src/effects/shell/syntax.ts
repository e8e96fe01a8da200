import type * as bash from 'unbash';
import { forEachChild } from 'unbash';
import { bodyOf, joinedWord, parseSource, readLive } from './source.js';
import {
  type Assignment,
  expanding,
  literal,
  type Node,
  type Part,
  type Redirect,
  refused,
  sequence,
  type Word,
  wordOf,
} from './tree.js';
import { afterFlags, codeInQualifier, hasActiveQualifier, hasBareFlag, seesHiddenFiles } from './zsh.js';

// Turns unbash's tree into ours. unbash reports no error for much that it misreads, so a form counts as understood only
// where it is named here.

const SUBSTITUTION = /\$(?:[({[]|\\\n)|`/;
const COMPARES_NUMBERS = /^-(?:eq|ne|[lg][te]|[vRt])$/;

/** Where quotes do not protect it, or the parser gave up, text may hold a substitution that has no node. */
function unread(text: string): Part[] {
  return SUBSTITUTION.test(text) ? [{ kind: 'unread', text, isPlain: false }] : [];
}

/** Every expansion in a place where a shell may ignore quotes: arithmetic, a subscript, or the inside of `${…}`. */
function liveParts(node: bash.SyntaxNode): Part[] {
  switch (node.type) {
    case 'ArithmeticCommandExpansion':
      return [{ kind: 'output', script: script(node.script, node.text), isQuoted: true }];
    case 'SimpleExpansion':
    case 'ParameterExpansion':
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'ArithmeticExpansion':
    case 'ExtendedGlob':
      return parts(node, true);
    default: {
      const found: Part[][] = [];
      forEachChild(node, (child) => void found.push(liveParts(child)));
      return found.length === 0 && 'value' in node && typeof node.value === 'string'
        ? unread(node.value)
        : found.flat();
    }
  }
}

/** The text in a node that no substitution makes. */
function plainTextIn(node: bash.SyntaxNode): string {
  if (node.type === 'Script') return '';
  if (node.type === 'Literal' || node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted') return node.value;
  if ((node.type === 'Word' || node.type === 'ArithmeticWord') && !node.parts) return node.value;
  let text = '';
  forEachChild(node, (child) => {
    text += plainTextIn(child);
  });
  return text;
}

function arithmetic(node: bash.SyntaxNode | undefined): Node[] {
  return node ? [expanding(wordOf(...liveParts(node))), { kind: 'arithmetic', text: plainTextIn(node) }] : [];
}

/** An expression that the parser dropped, whole or in part, is read from its text. */
function expression(from: bash.ArithmeticExpression | undefined, text: string): Node[] {
  const read = from ? from.end - from.pos : 0;
  const isWhole = read >= text.trim().length;
  return isWhole || !SUBSTITUTION.test(text) ? arithmetic(from) : [expanding(wordOf(...unread(text)))];
}

function test(from: bash.SyntaxNode): Node[] {
  if (from.type === 'Word') return [expanding(word(from))];
  const found: Node[][] = [];
  forEachChild(from, (child) => void found.push(test(child)));
  const isNumeric = (from.type === 'TestUnary' || from.type === 'TestBinary') && COMPARES_NUMBERS.test(from.operator);
  return [...found.flat(), ...(isNumeric ? [{ kind: 'arithmetic', text: plainTextIn(from) } as const] : [])];
}

function parameter(part: bash.ParameterExpansionPart, isQuoted: boolean): Part {
  const { parameter: name, operation, prefix, index } = part;
  const changed = (...inner: Part[]): Part => ({ kind: 'variable', name, isQuoted, changes: [wordOf(...inner)] });
  const assignsInZsh = /^\$\{\w+::=/.test(part.text);
  if (!/^(?:\w+|[-@*#?$!])$/.test(name) || operation?.type === 'Unknown' || assignsInZsh) {
    const { name: inner, text, isPlain } = afterFlags(part.text);
    return { kind: 'variable', name: inner, isQuoted, changes: [wordOf({ kind: 'unread', text, isPlain })] };
  }
  // `@P` runs the substitutions in the variable's text.
  if (operation?.type === 'Transform' && !/^[QEAKakUuL]$/.test(operation.operand.text))
    return changed(...liveParts(operation), refused());
  const isList = index?.text === '@';
  const numbers = [...(isList ? [] : arithmetic(index)), ...(operation?.type === 'Slice' ? arithmetic(operation) : [])];
  if (prefix === '!') numbers.push({ kind: 'arithmetic', text: '' });
  if (prefix === '!' && !index && !operation) return { kind: 'variable', name, isQuoted, isIndirect: true };
  if (operation?.type === 'Default' && /[-=+]$/.test(operation.operator) && !prefix && !index) {
    const operand = word(operation.operand);
    if (isQuoted)
      operand.parts.push(
        ...(operation.operand.parts ?? [])
          .filter(({ type }) => /^(?:Single|AnsiC)Quoted$/.test(type))
          .flatMap(liveParts),
      );
    const qualifier = /\((.*)\)$/s.exec(operation.operand.text)?.[1];
    if (!isQuoted && qualifier && plainTextIn(operation.operand).includes('(') && hasActiveQualifier(qualifier))
      operand.parts.push(refused(operation.operand.text));
    return operation.operator.endsWith('+')
      ? { kind: 'variable', name, isQuoted, ifSet: operand }
      : { kind: 'variable', name, isQuoted, fallback: operand, assigns: operation.operator.endsWith('=') };
  }
  const inner = operation && operation.type !== 'Slice' ? liveParts(operation) : [];
  if (prefix === '#') return { kind: 'number', scripts: [...numbers, expanding(wordOf(...inner))] };
  const keepsValue =
    !operation || (operation.type === 'Default' && operation.operator.endsWith('?') && inner.length === 0);
  const changes =
    !prefix && (!index || isList) && keepsValue ? undefined : [wordOf({ kind: 'number', scripts: numbers }, ...inner)];
  // An array is kept as one text, and even in quotes gives a word for each element.
  return { kind: 'variable', name, isQuoted: isQuoted && !isList, changes };
}

function parts(part: bash.WordPart, isQuoted: boolean): Part[] {
  switch (part.type) {
    case 'Literal':
      return [{ kind: 'text', text: part.value, isQuoted }, ...(hasBareFlag(part.text) ? [refused()] : [])];
    case 'Glob':
      return [{ kind: 'text', text: part.value, isQuoted }, ...hidden(part.parts)];
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ kind: 'text', text: part.value, isQuoted: true }];
    case 'DoubleQuoted':
    case 'LocaleString':
      return [{ kind: 'text', text: '', isQuoted: true }, ...part.parts.flatMap((inner) => parts(inner, true))];
    case 'SimpleExpansion':
      return [{ kind: 'variable', name: part.text.slice(1), isQuoted }];
    case 'ParameterExpansion':
      return [parameter(part, isQuoted)];
    case 'CommandExpansion':
      return [{ kind: 'output', script: script(part.script, part.text), isQuoted }];
    case 'ProcessSubstitution':
      return [{ kind: 'pipe', script: script(part.script, part.text), writes: part.operator === '>' }];
    case 'ArithmeticExpansion':
      return [
        {
          kind: 'number',
          scripts: expression(
            part.expression,
            part.text.slice(part.text[1] === '[' ? 2 : 3, part.text[1] === '[' ? -1 : -2),
          ),
        },
      ];
    case 'ExtendedGlob':
      return [
        { kind: 'text', text: seesHiddenFiles(part.pattern) ? '{*,.*}' : '*', isQuoted: false },
        ...hidden(part.parts),
        ...(hasActiveQualifier(part.pattern) ? [refused(codeInQualifier(part.pattern))] : []),
      ];
    case 'BraceExpansion':
      // To zsh, an alternative may end in glob qualifiers.
      if (
        (part.parts ?? [part]).some(
          ({ type, text }) => /^(?:Literal|BraceExpansion)$/.test(type) && /(?<!\\)\(/.test(text),
        )
      )
        return [{ kind: 'unread', text: part.text.slice(1, -1), isPlain: false }, refused(part.text)];
      return part.parts
        ? [
            { kind: 'text', text: '{', isQuoted: false },
            ...part.parts.flatMap((inner) => parts(inner, false)),
            { kind: 'text', text: '}', isQuoted: false },
          ]
        : [{ kind: 'text', text: part.text, isQuoted: false }];
  }
}

function hidden(inner: readonly bash.WordPart[] = []): Part[] {
  const found = inner.flatMap(liveParts);
  return found.length > 0 ? [{ kind: 'number', scripts: [expanding(wordOf(...found))] }] : [];
}

function word(given: bash.Word): Word {
  const from = joinedWord(given);
  if (!from) return wordOf({ kind: 'unread', text: given.text, isPlain: false });
  if (/^(?:\[[^\]]*\]?=?)?=\(/.test(from.text)) return wordOf(refused(from.text));
  // To zsh, `=git` is the path of that program.
  if (/^=[a-z][\w.-]*$/.test(from.text)) return literal(`/usr/bin/${from.text.slice(1)}`);
  if (!from.parts) {
    const isMisread = hasBareFlag(from.text) || /\$[({]|`/.test(from.text.replace(/\\./gs, '_'));
    return isMisread
      ? wordOf({ kind: 'unread', text: from.text, isPlain: false })
      : wordOf({ kind: 'text', text: from.value, isQuoted: from.text.startsWith('\\') });
  }
  const expands = from.parts.some(
    ({ type }) => type === 'Glob' || type === 'ExtendedGlob' || type === 'BraceExpansion',
  );
  // Quotes protect nothing in zsh's `$a[…]`, or in `{a[…]}>file`.
  const subscript =
    /^\{\w+\[|^[^']*\$#?\w+\[/.test(from.text) && from.parts.length > 1 ? unread(plainTextIn(from)) : [];
  return { parts: [...from.parts.flatMap((part) => parts(part, false)), ...subscript], expands };
}

/** Text in which expansions are live and quotes are not. */
export function parseLive(text: string): Word {
  const read = readLive(text);
  if (typeof read === 'string') return literal(read);
  return read ? wordOf(...read.flatMap((part) => parts(part, true))) : wordOf(refused(text));
}

function assignment(from: bash.Assignment): Assignment {
  const elements = from.value.type === 'Word' ? [] : from.value.elements;
  const values = from.value.type === 'Word' ? [word(from.value)] : elements.map(word);
  const keys = elements.filter(({ text }) => text.startsWith('[')).map((element) => `a${plainTextIn(element)}`);
  const subscripts = [...arithmetic(from.index), ...keys.map((text): Node => ({ kind: 'arithmetic', text }))];
  return {
    name: from.name,
    values: subscripts.length > 0 ? [...values, wordOf({ kind: 'number', scripts: subscripts })] : values,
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
  // In `{a[…]}>file` the subscript is expanded.
  const name = from.descriptor?.type === 'FileDescriptorVariable' ? from.descriptor.name : '';
  const subscript = wordOf({ kind: 'unread', text: name, isPlain: false });
  return /^\w*$/.test(name) ? opened(from) : [{ kind: 'text', word: subscript, isStandard: false }, ...opened(from)];
}

function opened(from: bash.Redirection): Redirect[] {
  const descriptor = from.descriptor?.type === 'FileDescriptor' ? from.descriptor.value : from.descriptor && -1;
  const isStandard = descriptor === undefined || descriptor === (from.operator.startsWith('<') ? 0 : 1);
  if (from.type === 'HereDoc') {
    const text = bodyOf(from);
    return [{ kind: 'text', word: from.delimiter?.quoted ? literal(text) : parseLive(text), isStandard }];
  }
  if (from.operator === '<&' && isStandard && /^[1-9]\d*$/.test(from.target?.text ?? ''))
    return [{ kind: 'read', word: literal(`/dev/fd/${from.target?.text}`), isStandard }];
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

/** To bash, `>! x` writes the file `!` and passes x on. To zsh, it writes x. Both are judged. */
function command(from: bash.Command): Node {
  const assignments = from.prefix.flatMap((item) => (item.type === 'Assignment' ? [assignment(item)] : []));
  const given = [...(from.name ? [from.name] : []), ...from.args];
  const words = given.map(argument);
  const asBash = { kind: 'command', assignments, words, redirects: from.redirects.flatMap(redirects) } as const;
  const forced = from.redirects.find(
    (item) => item.type === 'Redirect' && item.operator.includes('>') && item.target?.text.startsWith('!'),
  );
  if (forced?.type !== 'Redirect' || !forced.target) return asBash;
  const at = given.findIndex(({ pos }) => pos >= forced.end);
  const target = forced.target.text === '!' ? words[at] : undefined;
  if (
    !target ||
    from.redirects.some((item) => item !== forced && item.type === 'Redirect' && item.target?.text.startsWith('!'))
  )
    return sequence([asBash, { kind: 'broken', guess: `>${forced.target.text.slice(1)}` }]);
  const written = redirects(forced).map((redirect) => ({ ...redirect, word: target }));
  return sequence([
    asBash,
    { ...asBash, words: words.filter((_, index) => index !== at), redirects: [...asBash.redirects, ...written] },
  ]);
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
      return command(from);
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
        expanding(...[from.word, ...from.items.flatMap((item) => item.pattern)].map(word)),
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
        ...[from.initialize, from.test, from.update].flatMap(arithmetic),
        { kind: 'loop', body: node(from.body) },
      ]);
    case 'Function':
      return sequence([
        { kind: 'function', name: from.name.value, body: node(from.body) },
        // zsh expands a function's name.
        ...(/^[\w:.+@/-]+$/.test(from.name.text) ? [] : [expanding(word(from.name), wordOf(refused()))]),
      ]);
    case 'TestCommand':
      return sequence(test(from));
    case 'ArithmeticCommand':
      return sequence(expression(from.expression, from.body));
  }
}

/** unbash is tolerant, so each nested script's errors are looked at. What did parse is still judged. */
function script(from: bash.ParsedScript | undefined, text: string): Node {
  const nodes = from?.commands.map(node) ?? [];
  return sequence(!from || from.errors?.length ? [...nodes, { kind: 'broken', guess: text }] : nodes);
}

export function parseScript(text: string): Node {
  return script(parseSource(text), text);
}
