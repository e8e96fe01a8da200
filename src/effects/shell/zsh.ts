// zsh's own syntax, which a parser of bash takes for something else. Only forms that run nothing are listed as plain.

const SELECTS = String.raw`(?:[-./@=*^,NFnrwxRWXUG]|[oO][nLlamcd]|[amc][Mwhmsd]?[-+]?\d{1,9}|L[kmgKMG]?[-+]?\d{1,12}|\[-?\d{1,9}(?:,-?\d{1,9})?\]|Y\d{1,9})`;

/** Qualifiers after a glob that only choose among its matches, as in `*.js(N)` and `*.(js|ts)`. */
export const plainQualifiers = new RegExp(
  String.raw`\((?<=[*?[][^\s()'"]{0,200}[^\s()'"=$<>*?+@!\\]\()(?:${SELECTS}{1,12}(?::t)?|[\w.-]{1,40}(?:\|[\w.-]{1,40}){1,20})\)(?=[\s;)|&]|$)`,
  'g',
);

/** Whether zsh could take the inside of `*(…)` for qualifiers that run code, add words or rewrite the names. */
export function hasActiveQualifier(pattern: string): boolean {
  if (/^[^'"\\$`#]*$/.test(pattern) && pattern.includes('|')) return false;
  return pattern.length > 200 || /['"\\$`]|\+\D|:(?!t$)|[eP](?:[[{<(]|(.).*\1)/s.test(pattern);
}

/** The code of an `e` or `+` qualifier. */
export function codeInQualifier(pattern: string): string {
  return pattern.replace(/^[^e+]*(?:e.|\+)/s, '').replace(/['":\\]/g, (mark) => (mark === '\\' ? '' : ';'));
}

export function seesHiddenFiles(pattern: string): boolean {
  return /^[^|]{0,12}$/.test(pattern) && pattern.includes('D');
}

/**
 * What follows the flags of `${…}`, and the variable that it starts with. It is plain if the flags only split, join,
 * sort or change case, and a name or another expansion comes next.
 */
export function afterFlags(expansion: string): { name: string; text: string; isPlain: boolean } {
  const inside = expansion.slice(2, -1);
  const flags =
    /^(?:\((?:[@ULCfFkvoOnaiuqtwWzM0]|p?[sj]([:./|_])[^$`()]{0,8}?\1){1,12}\))?[=^+#]{0,3}/.exec(inside)?.[0] ?? '';
  const text = inside.slice(flags.length);
  const name = /^\w*/.exec(text)?.[0] ?? '';
  return { name, text, isPlain: /^(?:"?\$[({]|(?:\w+|[@*])(?:$|[[:#%/-]))/.test(text) };
}

/** `$=x`, `$^x` and `$~x` are text to bash. */
export function hasBareFlag(source: string): boolean {
  return /(?:^|[^\\])(?:\\\\)*\$[=^~]{1,4}[A-Za-z_]/.test(source);
}

/** Options after which the same text means something else. zsh ignores their case and underscores. */
export function changesSyntax(option: string): boolean {
  return /^(?:no)?(?:globsubst|promptsubst|promptvars|rcquotes|cshjunkie\w+|globassign|magicequalsubst|braceccl|cdablevars|autocd|histexpand|banghist|keyword)$/.test(
    option.toLowerCase().replace(/[-_]/g, ''),
  );
}
