import type { Grammar, Node } from './tree.js';
import { joined, known, type Value } from './value.js';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\}|([0-7]{3})|([\s\S]))/gi;
const FILLED = /^(?:Interpolation|FormatReplacement|VariableName|MemberExpression|SubscriptExpression)$/;

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, byte, unit, point, octal, other) =>
    other
      ? (ESCAPES[other] ?? other)
      : String.fromCodePoint(Number.parseInt(byte ?? unit ?? point ?? octal, octal ? 8 : 16)),
  );
}

/** The text of a string, with the values that are filled into it. */
export function stringValue(node: Node, grammar: Grammar, fill: (node: Node) => Value): Value {
  const [opening = '', prefix = '', quote = ''] = /^([a-z]{0,2})#*("""|'''|["'`])/i.exec(node.text) ?? [];
  const isRaw = /r/i.test(prefix) || (grammar === 'go' && quote === '`') || (grammar === 'php' && quote === "'");
  const plain = (from: number, to: number): Value => {
    const text = node.text.slice(from, to);
    return known(isRaw ? text : unescaped(text));
  };
  const pieces: Value[] = [];
  let at = opening.length;
  for (const kid of node.kids.filter(({ name }) => FILLED.test(name))) {
    pieces.push(plain(at, kid.from - node.from), fill(kid));
    at = kid.from - node.from + kid.text.length;
  }
  return joined([...pieces, plain(at, node.text.length - quote.length)]);
}
