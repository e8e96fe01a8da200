import type * as bash from 'unbash';
import { forEachChild, parse } from 'unbash';
import { plainQualifiers } from './zsh.js';

// What a shell does to its text before it reads it, and unbash does not.

const KEEPS_LINES = /^(?:SingleQuoted|AnsiCQuoted|CommandExpansion|ProcessSubstitution)$/;

function joinLines(text: string): string {
  return text.replace(/\\./gs, (escaped) => (escaped === '\\\n' ? '' : escaped));
}

function onlyCommand(text: string): bash.Command | undefined {
  const { commands, errors } = parse(text);
  const command = commands[0]?.command;
  return commands.length === 1 && !errors?.length && command?.type === 'Command' ? command : undefined;
}

/** The word as it reads once its continued lines are joined, which may complete an expansion. Undefined if it is no word then. */
export function joinedWord(word: bash.Word): bash.Word | undefined {
  if (!word.text.includes('\\\n') || !word.text.includes('$')) return word;
  let [text, at] = ['', 0];
  const visit = (node: bash.SyntaxNode): void => {
    if (!KEEPS_LINES.test(node.type)) return void forEachChild(node, visit);
    text +=
      joinLines(word.text.slice(at, node.pos - word.pos)) + word.text.slice(node.pos - word.pos, node.end - word.pos);
    at = node.end - word.pos;
  };
  visit(word);
  text += joinLines(word.text.slice(at));
  if (text === word.text) return word;
  const [joined, extra] = onlyCommand(`: ${text}`)?.args ?? [];
  return joined?.type === 'Word' && !extra ? joined : undefined;
}

export function bodyOf({ body, delimiter, operator }: bash.HereDoc): string {
  const text = delimiter?.quoted ? body.text : joinLines(body.text);
  return operator === '<<-' ? text.replace(/(?<=^|\n)\t+/g, '') : text;
}

/** Reads text in which expansions are live and quotes are not, as in a here-document. A string if it has none. */
export function readLive(text: string): readonly bash.WordPart[] | string | undefined {
  const end = '\u0004';
  const document = text.includes(end)
    ? undefined
    : onlyCommand(`: <<${end}\n${text}${text.endsWith('\n') ? '' : '\n'}${end}`)?.redirects[0];
  if (document?.type !== 'HereDoc') return undefined;
  return document.body.parts ?? text.replace(/\\([$`\\])/g, '$1');
}

function wordEnds(node: bash.SyntaxNode, ends: Set<number>): Set<number> {
  if (node.type === 'Word') ends.add(node.end);
  if (node.type !== 'Script' || node.source === undefined) forEachChild(node, (child) => void wordEnds(child, ends));
  return ends;
}

/** Parses with zsh's harmless glob qualifiers put in bash's terms. Only those that end a word are: the others are quoted text. */
export function parseSource(source: string): bash.ParsedScript {
  // A shell skips NULs in a script.
  const text = source.replaceAll('\0', '');
  const rewritten = (endsWord: (at: number) => boolean): string =>
    text.replace(plainQualifiers, (found, at: number) => {
      if (!found.includes('|')) return endsWord(at) ? ' '.repeat(found.length) : found;
      return endsWord(at + found.length) ? `{${found.slice(1, -1).replaceAll('|', ',')}}` : found;
    });
  const trial = rewritten(() => true);
  if (trial === text) return parse(text);
  const ends = wordEnds(parse(trial), new Set());
  return parse(rewritten((at) => ends.has(at)));
}
