import { indexOf, type Program, type Programs, programName, programRow, rowIn } from '../programs.js';

// The part of PowerShell that has no variables, calls or code, put in bash's terms.

const MAX_CHARS = 10_000;
const PROPERTY = String.raw`\$_(?:\.\w+)*`;
const COMPARISON = String.raw`${PROPERTY}(?: +-[ci]?(?:eq|ne|gt|ge|lt|le|(?:not)?(?:like|match)) +(?:'[^']*'|"[^"$\x60]*"|\d+(?:[kmg]b)?))?`;
/** A block that only compares or picks properties. */
const BLOCK = String.raw`\{ *(?:-not +)?${COMPARISON}(?: +-(?:and|or) +${COMPARISON})* *\}`;
const TOKEN = new RegExp(
  String.raw`[ \t]*(?:(\|\||&&|[|;\n])|(?:2>&1|2>\$null|${BLOCK}|('[^']*'|"[^"$\x60]*"|[\w./\\*?~:=+-]+|%))(?=[\s|;,]|&&|$)(?: *(,))?)`,
  'giy',
);

function quoted(word: string): string {
  return word.replace(/^(~\/)|[^*?]+/g, (text, home) => home ?? `'${text.replaceAll("'", String.raw`'\''`)}'`) || "''";
}

/** A provider such as `Env:`, a drive, a share and a set of letters are no paths that we can follow. */
function asPath(word: string): string | undefined {
  const path = word.replaceAll('\\', '/');
  return /^\/\/|^~[^/]|[:[`]/.test(path) ? undefined : quoted(path);
}

/** Parameters can be shortened, so one that its row does not spell out could be any. */
function cmdletWords(cmdlets: Program, row: Program, args: readonly string[]): (string | undefined)[] {
  const optionAt = (index: number): readonly string[] | undefined =>
    [row, cmdlets]
      .map(({ options }) => indexOf(options ?? {}).exact.get(args[index]?.toLowerCase() ?? ''))
      .find(Boolean);
  const hasPattern = args.some((_, index) => optionAt(index)?.includes('first'));
  const isOperand = (arg: string, index: number): boolean =>
    !arg.startsWith('-') && (optionAt(index - 1) ?? ['flag']).every((word) => /^(?:flag|recursive)$/.test(word));
  const pattern = row.operands?.[0] === 'value' && !hasPattern ? args.findIndex(isOperand) : -1;
  return args.map((arg, index) => {
    if (arg.startsWith('-')) return optionAt(index) && arg.toLowerCase();
    const isText = !row.operands || index === pattern || optionAt(index - 1)?.includes('value');
    return isText ? 'text' : asPath(arg.replace(/^(['"])(.*)\1$/s, '$2'));
  });
}

function translate(
  programs: Programs,
  [first = '', ...args]: readonly string[],
  before: readonly string[][],
): string | undefined {
  const name = first.toLowerCase();
  const cmdlets = programRow(programs, 'cmdlet') ?? {};
  const row = rowIn(cmdlets.commands, name);
  const bare = args.map((arg) => arg.replace(/^(['"])(.*)\1$/s, '$2'));
  const line = (words: readonly (string | undefined)[]): string | undefined =>
    words.includes(undefined) ? undefined : words.join(' ');
  if (/^(?:cd|sl|set-location)$/.test(name))
    return line(['cd', ...bare.filter((arg) => !/^-path$/i.test(arg)).map(asPath)]);
  if (!row) {
    const isPlain = /^[\w.-]+$/.test(name) && programRow(programs, programName(name))?.commands !== undefined;
    const hasPlainWords = bare.every((arg) => /^[\w ./\\:=+-]+$/.test(arg));
    return isPlain && hasPlainWords && before.length === 0
      ? line([name, ...bare.map((arg) => quoted(arg.replaceAll('\\', '/')))])
      : undefined;
  }
  const own = line([`cmdlet ${quoted(name)}`, ...cmdletWords(cmdlets, row, args)]);
  if (!row.operands?.includes('read') || before.length === 0 || own === undefined) return own;
  // It opens the files that it is piped, and any earlier word may have chosen them.
  if (row.operands[0] === 'read') return undefined;
  if (!rowIn(cmdlets.commands, before[0]?.[0]?.toLowerCase() ?? '')?.operands?.includes('list')) return own;
  const chosen = before.flatMap((words) => words.slice(1)).filter((word) => !word.startsWith('-'));
  return line([own, '; grep -r text .', ...chosen.map((word) => asPath(word.replace(/^(['"])(.*)\1$/s, '$2')))]);
}

/** Undefined for text that holds anything more. */
export function fromPowerShell(programs: Programs, source: string): string | undefined {
  const text = source.replaceAll('\r\n', '\n').trim();
  // PowerShell also takes typographic quotes and dashes for its own.
  if (text.length > MAX_CHARS || /[^ -~\n\t]/.test(text)) return undefined;
  const tokens = Array.from(text.matchAll(TOKEN));
  if (tokens.reduce((length, [token]) => length + token.length, 0) < text.length) return undefined;
  const lines: (string | undefined)[] = [];
  let [pipeline, words]: [string[][], string[]] = [[], []];
  for (const [token = '', separator, word, comma] of [...tokens, [';', ';']]) {
    const takesList = rowIn(programRow(programs, 'cmdlet')?.commands, words[0]?.toLowerCase() ?? '');
    if ((comma || token.trim().startsWith('{')) && !takesList) return undefined;
    // Each member of a list belongs to the parameter before it.
    const parameter = words.at(-1) ?? '';
    if (word) words.push(word, ...(comma && parameter.startsWith('-') ? [parameter] : []));
    if (token.trim().startsWith('{')) words.push(...(token.match(/'[^']*'|"[^"]*"/g) ?? ['block']));
    if (!separator || words.length === 0) continue;
    lines.push(translate(programs, words, pipeline));
    [pipeline, words] = [separator === '|' ? [...pipeline, words] : [], []];
    // What follows `&&` or `||` may not run, which matters after a change of folder.
    lines.push(/^(?:&&|\|\|)$/.test(separator) ? separator : ';');
  }
  return lines.includes(undefined) ? undefined : lines.join(' ');
}
