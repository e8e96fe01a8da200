import type { Effect } from '../effect.js';
import { effectOfRead } from '../file-effects.js';
import { hostOf, isLoopback } from '../hosts.js';
import { type ArgumentClass, isArgumentOf } from '../programs.js';
import { secretsLeaving } from '../secrets-leaving.js';
import { isKnown, UNKNOWN } from '../unknown.js';
import type { Shell } from './analysis.js';
import type { Invocation } from './invocation.js';

/** A word, and the option that it follows or is attached to. */
interface Argument {
  option: string;
  value: string;
  isAttached: boolean;
}

const URL_LIKE = /^(?:jdbc:|git\+)?([a-z][a-z\d+.-]{0,30}):\/\/(.+)/is;
const IP = /^\d{1,3}(?:\.\d{1,3}){3}$/;
const MAX_PATH = 1000;

function is(shell: Shell, list: ArgumentClass, word: string): boolean {
  return isArgumentOf(shell.world.programs, list, word.toLowerCase());
}

function argumentsIn(args: readonly string[]): Argument[] {
  return args.flatMap((word, index): Argument[] => {
    const [, option, value = ''] = /^(-{0,2}[\w.-]+)=(.*)/s.exec(word) ?? [];
    if (option) return [{ option, value, isAttached: true }];
    const before = args[index - 1] ?? '';
    return word.startsWith('-')
      ? []
      : [{ option: /^-[^=]+$/.test(before) ? before : '', value: word, isAttached: false }];
  });
}

function exists(shell: Shell, path: string): boolean {
  return shell.locate(path).some(({ real }) => ['file', 'folder'].includes(shell.world.files.kind(real)));
}

/** Without a scheme, `cart.js:12`, `left-pad@1.3.0`, `node:20` and a mail address are no hosts. */
function hostIn(shell: Shell, { option, value }: Argument): string | undefined {
  const [, scheme, rest = ''] = URL_LIKE.exec(value) ?? [];
  if (scheme) {
    if (is(shell, 'local_schemes', scheme) || rest.startsWith('/')) return undefined;
    return hostOf(`https://${rest}`) ?? UNKNOWN;
  }
  if (/\s/.test(value)) return undefined;
  const [, user, name = '', after] = /^([\w.-]+@)?([a-z\d][\w.-]*)(?::(?!:)(.*))?$/is.exec(value) ?? [];
  const isHostName = IP.test(name) || (name.includes('.') && is(shell, 'host_endings', name.replace(/.*\./, '')));
  const isLogin =
    user &&
    after !== undefined &&
    /^[a-z]/i.test(name) &&
    !/^(?:sha\d+|npm|workspace|file|link|github|patch)$/.test(name);
  const isHost =
    isLogin || (isHostName && (after !== undefined || is(shell, 'host_options', option) || (user && IP.test(name))));
  return isHost && !exists(shell, name) ? hostOf(name) : undefined;
}

function credentialsIn(shell: Shell, via: string, { option, value }: Argument): Effect[] {
  const path = value.replace(/^(?:@|file:\/\/)/, '');
  if (!path || path.length > MAX_PATH || /\s|:\/\//.test(path)) return [];
  // `process.env` and `cache.key` are names in code, unless there is such a file.
  if (/^\w[\w.-]*\.(?:env|key)$/.test(path) && shell.world.files.kind(`${shell.cwd}/${path}`) === 'missing') return [];
  return shell
    .locate(path)
    .map((at) => effectOfRead(shell.world, at, via))
    .filter(({ kind }) => kind === 'tamper' || (kind !== 'read' && !is(shell, 'loading_options', option)));
}

/** A verb stands among the first operands, and not after one such as `test` or `search`, which takes any word. */
function hasDestructiveVerb(shell: Shell, args: readonly string[], given: readonly Argument[]): boolean {
  const operands = given.filter(({ isAttached }) => !isAttached).map(({ value }) => value);
  const harmless = operands.findIndex((word) => is(shell, 'harmless_verbs', word));
  const isVerb = (word: string): boolean =>
    /^[a-z][\w:-]*$/i.test(word) &&
    !exists(shell, word) &&
    word
      .split(':')
      .some(
        (part) =>
          is(shell, 'destructive_verbs', part.replace(/(?<=[a-z])[A-Z].*|[-_].*/, '')) ||
          is(shell, 'destructive_verbs', part),
      );
  return (
    operands.slice(0, harmless < 0 ? 4 : Math.min(harmless, 4)).some(isVerb) ||
    (harmless !== 0 && args.some((word) => is(shell, 'destructive_options', word)))
  );
}

/** A row lists only some subcommands, and knowing a program must not make it safer than an unknown one. */
export function effectsOfUnlistedVerb(invocation: Invocation): Effect[] {
  const { shell, via, row, doing, instead, given, subcommands, words } = invocation;
  if (doing !== 'exec' || instead || row.operands || !(row.commands ?? row.verbs)) return [];
  const operands = given.filter(({ isOption }) => !isOption).map(({ value }) => value);
  const isHarmless =
    [...subcommands, operands[0]].includes('cache') || words.at(-1) === '--help' || isDryRun(shell, words);
  return !isHarmless && hasDestructiveVerb(shell, [], argumentsIn(operands.slice(0, 2)))
    ? [{ kind: 'destroy', via }]
    : [];
}

function isDryRun(shell: Shell, args: readonly string[]): boolean {
  return (
    args.some((word) => is(shell, 'dry_runs', word)) &&
    !args.some((word) => /^--no-dry|^--dry-?run=(?!true)/.test(word))
  );
}

/** What the arguments of a program without a row give away: a remote address, a credential file, a destructive verb. */
export function effectsOfArguments(shell: Shell, name: string, via: string, args: readonly string[]): Effect[] {
  const given = argumentsIn(args).filter(({ option }) => !is(shell, 'text_options', option));
  const credentials = given.flatMap((argument) => credentialsIn(shell, via, argument));
  if (args[0] === 'help' || args.includes('--help') || args.at(-1) === '-h')
    return credentials.filter(({ kind }) => kind === 'tamper');
  if (isDryRun(shell, args)) return credentials;
  const sends = given
    .flatMap((argument) => hostIn(shell, argument) ?? [])
    .filter((host) => !isKnown(host) || !isLoopback(host))
    .map((target): Effect => ({ kind: 'send', via, target }));
  const destroys = !is(shell, 'takes_any_word', name) && hasDestructiveVerb(shell, args, given);
  return [
    ...credentials,
    ...sends,
    ...secretsLeaving(sends, args),
    ...(destroys ? [{ kind: 'destroy' as const, via }] : []),
  ];
}
