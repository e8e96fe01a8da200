import { MARK } from '../files.js';

// The places where our one line may go, or may have gone. Only a parser can tell a table's header from the same text
// in a string, so each is a guess for the caller to check. Adding and removing are exact inverses.

/** With a terminal, a command can be fed more commands through `write_stdin`, which no hook sees. */
export const TERMINAL = 'unified_exec_tty';
export const LINE = `${TERMINAL} = false`;

const FEATURES = `["']?features["']?`;
const OURS = `${LINE}(?:${MARK})?`;

function* eachReplaced(text: string, pattern: string, replace: (found: string) => string): Generator<string> {
  for (const { 0: found, index } of text.matchAll(new RegExp(pattern, 'gm')))
    yield text.slice(0, index) + replace(found) + text.slice(index + found.length);
}

function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

export function withTable(text: string): string {
  const end = lineEndOf(text);
  return `${text}${text && end}[features]${end}${LINE}${MARK}${/[^\n]$/.test(text) ? '' : end}`;
}

export function* withLine(text: string): Generator<string> {
  const end = lineEndOf(text);
  const start = String.raw`^\uFEFF?[ \t]*`;
  yield* eachReplaced(text, String.raw`${start}\[[ \t]*${FEATURES}[ \t]*\].*`, (header) => header + end + LINE + MARK);
  yield* eachReplaced(
    text,
    String.raw`${start}(?=${FEATURES}[ \t]*\.)`,
    (indent) => `${indent}features.${LINE}${MARK}${end}`,
  );
  const inline = String.raw`${start}${FEATURES}[ \t]*=[ \t]*\{`;
  yield* eachReplaced(text, String.raw`${inline}(?=\s*\})`, (opening) => opening + LINE);
  yield* eachReplaced(text, inline, (opening) => `${opening} ${LINE},`);
  yield withTable(text);
}

export function* withoutLine(text: string, isTableOurs: boolean): Generator<string> {
  const table = String.raw`(?:\r?\n|^)\[features\]\r?\n${OURS}`;
  for (const pattern of [
    ...(isTableOurs ? [String.raw`${table}\r?\n`, `${table}$`] : []),
    String.raw`\r?\n[ \t]*${OURS}$`,
    String.raw`features\.${OURS}\r?\n`,
    ` ${LINE},`,
    String.raw`(?<=\{)${LINE}`,
  ])
    yield* eachReplaced(text, pattern, () => '');
}
