import type { Parser, TreeCursor } from '@lezer/common';

/** A node of a syntax tree, without its comments. */
export interface Node {
  name: string;
  from: number;
  text: string;
  kids: Node[];
}

interface Tree {
  root: Node;
  isBroken: boolean;
}

export class TooLarge extends Error {}

const MAX_DEPTH = 400;
const javascript = (dialect: string): Parser => require('@lezer/javascript').parser.configure({ dialect });
const php = (top: string): Parser => require('@lezer/php').parser.configure({ top });

/** The ways to read each language, the likeliest first. A grammar is loaded only once there is code for it. */
const GRAMMARS = {
  javascript: [() => javascript('ts'), () => javascript('ts jsx')],
  python: [(): Parser => require('@lezer/python').parser],
  go: [(): Parser => require('@lezer/go').parser],
  rust: [(): Parser => require('@lezer/rust').parser],
  php: [() => php('Program'), () => php('Template')],
};

export type Grammar = keyof typeof GRAMMARS;
export const hasGrammar = (language: string): language is Grammar => Object.hasOwn(GRAMMARS, language);

function nodeAt(cursor: TreeCursor, source: string, errors: number[], depth: number): Node {
  if (depth > MAX_DEPTH) throw new TooLarge();
  const node: Node = { name: cursor.name, from: cursor.from, text: source.slice(cursor.from, cursor.to), kids: [] };
  if (cursor.type.isError) errors.push(cursor.from);
  if (!cursor.firstChild()) return node;
  do if (!cursor.name.endsWith('Comment')) node.kids.push(nodeAt(cursor, source, errors, depth + 1));
  while (cursor.nextSibling());
  cursor.parent();
  return node;
}

/** Lezer's grammar lacks some of TypeScript's type syntax, so Sucrase removes it. Undefined for code that is not valid. */
function withoutTypes(text: string): string | undefined {
  const { transform }: typeof import('sucrase') = require('sucrase');
  for (const transforms of [['typescript'], ['typescript', 'jsx']] as const) {
    try {
      return transform(text, { transforms: [...transforms], keepUnusedImports: true, disableESTransforms: true }).code;
    } catch {}
  }
  return undefined;
}

/** Valid forms that Lezer's grammar lacks, as ones of the same length that it has. None of them runs anything. */
function plainerPython(text: string): string {
  return text
    .replace(/^\f$/gm, ' ')
    .replace(/\byield(?= *(?:#|$))/gm, 'None ')
    .replace(/(?<= as )\([\w, ]+\)/g, (names) => '_'.repeat(names.length));
}

/** The best reading of the code, and whether the parser had to guess at any of it. */
export function parse(text: string, grammar: Grammar): Tree {
  const tree = bestTree(text, grammar);
  const plain = tree.isBroken && grammar === 'javascript' ? withoutTypes(text) : undefined;
  return plain === undefined ? tree : bestTree(plain, grammar);
}

function bestTree(text: string, grammar: Grammar): Tree {
  const lineEnd = grammar === 'javascript' ? /\r\n?|[\u2028\u2029]/g : /\r\n?/g;
  const source = `${text.replace(/^\ufeff/, '').replace(lineEnd, '\n')}\n`;
  // What the shell would fill in reads as a name.
  const filled = source.replace(/[^\P{Cc}\s]/gu, '_');
  const readable = grammar === 'python' ? plainerPython(filled) : filled;
  let best: { root: Node; errors: number[] } | undefined;
  for (const parser of GRAMMARS[grammar]) {
    const errors: number[] = [];
    const root = nodeAt(parser().parse(readable).cursor(), source, errors, 0);
    // Any text at all is a PHP template.
    if (root.name === 'Template' && !source.includes('<?')) break;
    if (!best || errors.length < best.errors.length) best = { root, errors };
    if (errors.length === 0) break;
  }
  if (!best) throw new TooLarge();
  return { root: best.root, isBroken: best.errors.length > 0 };
}

/** Grammars name what has meaning with a capital, and keywords and punctuation by their own text. */
export const isPart = ({ name }: Node): boolean =>
  /^(?:[A-Z⚠]|this$|self$|null$)/.test(name) && !/Op$|^(?:Type(?!d)\w+|Equals|Arrow|Spread|Optional|Star)$/.test(name);
export const partsOf = (node: Node): Node[] => node.kids.filter(isPart);

export function splitAt(nodes: readonly Node[], separator: string): Node[][] {
  const groups: Node[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) groups.push([]);
    else groups.at(-1)?.push(node);
  }
  return groups.filter((group) => group.some(isPart));
}
