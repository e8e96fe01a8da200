import { posix } from 'node:path';
import type { Command, Effect } from '../effects/effect.js';
import { isInside } from '../effects/paths.js';
import { isInstalled, programName } from '../effects/programs.js';
import { canonicalRemote } from '../effects/remotes.js';
import { isKnown } from '../effects/unknown.js';
import { matchesStars } from '../text/glob.js';
import type { Facts } from './facts.js';
import type { Rule } from './rule.js';

// Whether a rule's target names what an effect or a command is aimed at.

export const ON_REPOSITORY: readonly (Rule['kind'] | Effect['kind'])[] = ['push', 'force-push', 'post', 'pull-request'];
const PUBLIC_FORGE = /^(?:github|gitlab)\.com\//;

/** A final ` *` also matches nothing. */
export function fits(pattern: string, text: string): boolean {
  return matchesStars(pattern, text) || (pattern.endsWith(' *') && matchesStars(pattern.slice(0, -2), text));
}

export function fitsAnyCase(pattern: string, text: string): boolean {
  return fits(pattern.toLowerCase(), text.toLowerCase());
}

/** A relative path is one in the project, whichever of its worktrees that is. */
export function absolutePatterns(pattern: string, { home, workspaces }: Facts['places']): string[] {
  const expanded = pattern.replace(/^~(?=\/|$)/, () => home);
  return workspaces.map((root) => posix.resolve(root, expanded));
}

/** A folder stands for all that is in it. */
export function fitsPath(pattern: string, path: string): boolean {
  return matchesStars(pattern, path) || matchesStars(posix.join(pattern, '*'), path);
}

/** One spelling for a rule and an address. Git finds `shop.git` when it is given `shop`, in a folder too. */
function repositoryName(text: string): string {
  return (/^[^/]*:/.test(text) ? canonicalRemote(text) : text).replace(/\.git$/, '');
}

/** By a remote's name, its address, or its `owner/name`. */
function fitsRepository(
  pattern: string,
  { kind, target = '', repository, remoteNames = [], isKnownRemote }: Effect,
  isWide: boolean,
): boolean {
  const address = repositoryName(kind.endsWith('push') ? target : (repository ?? ''));
  const slug = isKnownRemote || PUBLIC_FORGE.test(address) ? [address.replace(/^[^/]+\//, '')] : [];
  const wanted = repositoryName(pattern);
  const mayBeOrigin = wanted === 'origin' && isKnownRemote === true && remoteNames.length === 0;
  if (isWide && (mayBeOrigin || !isKnown(address))) return true;
  return [address, ...slug, ...remoteNames].some((name) => name !== '' && fitsAnyCase(wanted, name));
}

/** `isWide` errs towards a match, as a `deny` or an `ask` must. */
export function fitsTarget(pattern: string, effect: Effect, places: Facts['places'], isWide: boolean): boolean {
  const { kind, target, via, pushes, branch } = effect;
  if (ON_REPOSITORY.includes(kind)) {
    const [repository = '', wanted] = pattern.split(' ');
    const mayBeAny = isWide && pushes !== undefined && pushes !== 'tags' && branch === undefined;
    const fitsBranch = wanted === undefined || mayBeAny || (branch !== undefined && fits(wanted, branch));
    return fitsRepository(repository, effect, isWide) && fitsBranch;
  }
  if (!target?.startsWith('/')) return fitsAnyCase(pattern, target ?? via);
  const cased = (text: string): string => (isWide ? text.toLowerCase() : text);
  return absolutePatterns(pattern, places).some(
    (absolute) =>
      fitsPath(cased(absolute), cased(target)) ||
      (isWide && kind === 'destroy' && isInside(cased(absolute), cased(target))),
  );
}

export function commandLine({ words: [program = '', ...args] }: Command): string {
  return [isInstalled(program) ? programName(program) : program, ...args].join(' ');
}

const isOption = (word: string): boolean => word.startsWith('-');
const operands = (all: readonly string[]): string => all.filter((word) => !isOption(word)).join(' ');

/** A command in each way that a `deny` or an `ask` may spell it. */
export interface Spellings {
  args: readonly string[];
  lines: readonly string[];
  operands: string;
}

export function spellingsOf({ words, subcommands }: Command): Spellings {
  const [name, args] = [programName(words[0] ?? ''), words.slice(1)];
  const verbFirst = [name, ...subcommands, ...args.filter((word) => !subcommands.includes(word))];
  const lines = new Set([words, [name, ...args], verbFirst].map((spelling) => spelling.join(' ')));
  return { args, lines: [...lines], operands: operands(verbFirst) };
}

/** Nearly every rule is about another program, which shows before its first word or star ends. */
function startsAlike(pattern: string, text: string): boolean {
  for (let at = 0; at < pattern.length && pattern[at] !== ' ' && pattern[at] !== '*'; at++)
    if (pattern[at] !== text[at]) return false;
  return true;
}

/** For `deny` and `ask`: wherever the program is, wherever its options stand, and whatever others are added. */
export function mayBeCommand(pattern: string, command: Spellings): boolean {
  const { args, lines } = command;
  for (const line of lines) if (startsAlike(pattern, line) && fits(pattern, line)) return true;
  if (!isOption(pattern) && !startsAlike(pattern, command.operands)) return false;
  const wanted = pattern.split(' ');
  return wanted.every((word) => !isOption(word) || isGiven(word, args)) && fits(operands(wanted), command.operands);
}

function isGiven(option: string, args: readonly string[]): boolean {
  return /^-\w+$/.test(option)
    ? [...option.slice(1)].every((letter) => args.some((word) => /^-\w+$/.test(word) && word.includes(letter)))
    : args.some((word) => fits(option, word) || word.startsWith(`${option}=`));
}
