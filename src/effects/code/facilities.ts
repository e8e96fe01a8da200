import type { Clue } from '../clue.js';
import { isSecretName, UNKNOWN } from '../unknown.js';

// Code that no parser has read is judged by the facilities that it names, wherever it names them.
const PROCESS =
  /\b(?:system2?|exec\w*|spawn\w*|[pP]open\w*|fork|syscall|readpipe|qx|Open[23]|IPC|PTY|subprocess|child_process|shell_exec|passthru|proc_open|\w*eval|Command|ProcessBuilder|(?:public_|__)?send(?:__)?|const_get|Kernel|CORE|Fiddle|FFI)\b|\brun\s*\(|%x\W/;
const NETWORK =
  /\b(?:Net::\w+|net\/\w+|open-uri|URI\.open|\w*[sS]ocket\w*|LWP|getprint|getstore|HTTP\w*|Mojo|Faraday|RestClient|Resolv|fetch\s*\(|https?[.:]\w|urllib|urlopen|requests\.|curl\w*|download\w*|httr)/;
const FILES =
  /\b(?:(?:File|IO|Dir|Pathname)(?:\.|::)(?!(?:exist|file|directory|basename|dirname|extname|join|expand_path|size|glob|pwd|home|Basename|Spec))\w|FileUtils|(?:sys)?open\b|unlink|rename|rmtree|rmdir|symlink|chmod|truncate|(?:bin)?write(?:File\w*|Lines|_\w+)?\s*\(|(?:os|file)\.remove|rm(?:Sync)?\s*\()/;
const VARIABLES = /\b(?:ENV|environ|[gG]etenv|process\.env|Env)\b/;
const INSTALLS =
  /\b(?:install\.packages|install_(?:github|gitlab|git|url|version|cran)|pkg_install|(?:BiocManager|renv)::install|pak::pak|Pkg\.add|(?:Gem|Mix)\.install|CPAN::Shell->install)\s*\(/;
const CHANGES_RECORDS = /\.(?:(?:delete|destroy|update)_all|(?:delete|destroy)_by|drop_table|truncate_tables)\b/;
/** Backticks, and Perl's substitution whose replacement is run twice. */
const QUOTED_COMMAND = /`|[/|#!}][a-df-z]{0,8}e[a-df-z]{0,8}e[a-z]{0,8}\s*(?:;|$)/;

/** Statements that are certain to hold only text. They are taken from the start alone, where no quote can be open. */
const INERT =
  /^(?:\s*(?:(?:puts|print|say) ?(?:"[^"#$@\\]*"|'[^'\\]*')|(?:s|tr|y)([/|#!,])(?:(?:(?!\1|\(\?\??\{|[@$]\{\s*[[\\]|\$ENV)[^\\]|\\[\s\S]){0,2000}\1){2}[gimsxr]*)\s*(?:;|$))+/;
const TEXT = String.raw`(?<quote>["'])(?<value>[^"'#$@\\\n]{1,2000})\k<quote>`;
const END = String.raw`(?=[ \t]*(?:[);\n]|$))`;

/** Calls whose only argument is plain text. Each loses its name, and its text stays to be searched with the rest. */
const PLAIN_CALLS: [Extract<Clue, { value: string }>['kind'], RegExp][] = [
  ['fetch', new RegExp(String.raw`\b(?:Net::HTTP\.get(?:_response)?\(URI|URI\.open)\(${TEXT}${END}`, 'g')],
  ['read', new RegExp(String.raw`\b(?:(?:File|IO)\.(?:read|readlines|foreach)|load_file)\(${TEXT}${END}`, 'g')],
  ['write', new RegExp(String.raw`\bFile\.write\(${TEXT}(?=,)`, 'g')],
  ['read', new RegExp(String.raw`\bopen\(?\s?(?:my )?\$?\w+, ?["']<["'], ?${TEXT}(?=${END}| or )`, 'g')],
  ['write', new RegExp(String.raw`\bopen\(?\s?(?:my )?\$?\w+, ?["']>>?["'], ?${TEXT}(?=${END}| or )`, 'g')],
  ['shell', new RegExp(String.raw`\bsystem[ (]${TEXT}${END}`, 'g')],
  ['shell', /`(?<value>[^`"'#$@\\\n]{1,2000})`/g],
];

export const namesFacility = (text: string): boolean =>
  [PROCESS, NETWORK, FILES, VARIABLES].some((pattern) => pattern.test(text));

/** For languages without a parser. Tests use files and variables all the time, so there only secrets among them count. */
export function cluesByName(code: string, isTest: boolean): Clue[] {
  const clues: Clue[] = [];
  let text = code
    .replace(INERT, '')
    .replace(/#\{(?:Dir\.home|ENV\[["']HOME["']\])\}|\$ENV\{HOME\}/g, '~')
    .replace(/\bENV(?:\[|\{|\.fetch\()["']?(\w+)["']?(?=[\]}),])/g, (_, name: string) => {
      if (isSecretName(name)) clues.push({ kind: 'environment' });
      return `${UNKNOWN} ${name}`;
    });
  if (INSTALLS.test(text)) clues.push({ kind: 'install' });
  if (!isTest && CHANGES_RECORDS.test(text)) clues.push({ kind: 'db-mutate' });
  for (const [kind, pattern] of PLAIN_CALLS)
    text = text.replace(pattern, (...found) => {
      const { value } = found.at(-1);
      clues.push({ kind, value });
      return ` ${value} `;
    });
  const isOpen = isTest ? PROCESS.test(text) || NETWORK.test(text) : namesFacility(text);
  if (!isOpen && !QUOTED_COMMAND.test(text) && !/[([{]{150}/.test(text)) return clues;
  // Any path may be what those facilities are used on.
  const paths = Array.from(text.matchAll(/["']([~.\w-]*\/[\w./-]+)["']/g), ([, value = '']) => value);
  const kind = FILES.test(text) ? 'write' : 'read';
  return [...clues, ...paths.map((value): Clue => ({ kind, value })), { kind: 'unresolved' }];
}
