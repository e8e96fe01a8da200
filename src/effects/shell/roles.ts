import { cluesInEscapes } from '../code/escapes.js';
import { cluesInAwk, cluesInSed } from '../code/sed-awk.js';
import type { Effect } from '../effect.js';
import { effectsOfWrite } from '../file-effects.js';
import { isScratch } from '../paths.js';
import { type Doing, programName, programRow } from '../programs.js';
import { secretsLeaving } from '../secrets-leaving.js';
import { isArbitrary, isSecretName, SECRET, SOME_FILE, UNKNOWN } from '../unknown.js';
import { databaseEffects } from './database-roles.js';
import { applyFileRoles } from './file-roles.js';
import { forgeEffect } from './forge-roles.js';
import { applyGitRoles } from './git-roles.js';
import type { Given, Invocation } from './invocation.js';
import { applyNetworkRoles } from './network-roles.js';
import { applyPackageRoles } from './packages.js';
import { printedBy } from './printed.js';
import { applyClues, runCode, runPipedCode, runPowerShell, runScriptFile } from './scripts.js';
import { applyTaskRoles } from './tasks.js';

function runCommand({ shell, input, via }: Invocation, words: readonly string[]): string {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  for (const word of start < 0 ? words : words.slice(0, start))
    shell.analysis.run.export(shell, word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1));
  return start < 0
    ? shell.analysis.run.words(shell, via === 'env' ? ['printenv'] : [':'])
    : shell.analysis.run.words(
        shell,
        words.slice(start).filter((word, index) => index > 0 || word !== '--'),
        input,
      );
}

/**
 * A container's own files are not the machine's, and a mount is judged where it is given. Only a fresh container
 * without one is sure to hold no work that a delete would lose.
 */
function runContained(invocation: Invocation, words: readonly string[]): string {
  const { shell, subcommands, via } = invocation;
  const isEmpty =
    subcommands.at(-1) !== 'exec' && !via.includes('compose') && invocation.valuesOf('mount').length === 0;
  let printed = UNKNOWN;
  shell.analysis.keeping(
    ({ kind, target }) => !target?.startsWith('/') || !(kind === 'write-outside' || (isEmpty && kind === 'destroy')),
    () => {
      printed = runCommand(invocation, words);
    },
  );
  return printed;
}

/** A search such as fd hands what it finds to its command: in place of `{}`, or else at the end. */
function withFound(invocation: Invocation, words: readonly string[]): string[] {
  const pattern = invocation.given.find(({ role, isOption }) => role === 'value' && !isOption)?.value ?? '';
  const path = `${invocation.valuesOf('list')[0] ?? '.'}/${/^[\w.-]{2,}$/.test(pattern) ? pattern : SOME_FILE}`;
  return words.some((word) => /\{[./]*\}/.test(word))
    ? words.map((word) => word.replaceAll('{}', () => path))
    : [...words, path];
}

/** Roles that hold code. Returns what that code prints. */
function runGiven(invocation: Invocation, { role, value, rest }: Given): string | undefined {
  const { shell, via, input, row } = invocation;
  const language = row.language ?? 'other';
  switch (role) {
    case 'command':
      if (invocation.switches.has('contained')) return runContained(invocation, [value, ...rest]);
      return runCommand(
        invocation,
        row.prints === 'paths' ? withFound(invocation, [value, ...rest]) : [value, ...rest],
      );
    case 'shell':
    case 'shell-words':
      shell.add({ kind: 'exec', via });
      return shell.analysis.run.script(shell.child(), [value, ...rest].join(' '), input);
    case 'remote-shell':
      // The real host is judged where it is named.
      return shell.analysis.run.script(shell.child(), `${value} localhost`);
    case 'powershell':
      return runPowerShell(shell, via, [value, ...rest].join(' '));
    case 'code': {
      const printsResult =
        language === 'javascript' && invocation.words.some((word) => /^(?:-pe?|--print)$/.test(word));
      const code = printsResult ? `${value}\n;console.log(${value})` : value;
      if (language === 'shell' && rest.length > 0) shell.assign('0', rest[0]);
      return runCode(shell, { via, language, args: language === 'shell' ? rest.slice(1) : rest, input }, code);
    }
    case 'script':
      // `bash -n` only checks the syntax.
      if (
        invocation.instead === 'nothing' &&
        language === 'shell' &&
        !invocation.words.some((word) => word.startsWith('+'))
      )
        return '';
      // `ruby bin/rails` is rails.
      if (language !== 'shell' && programRow(shell.world.programs, programName(value))?.language === language)
        shell.analysis.run.words(shell.child(), [programName(value), ...rest], input);
      return runScriptFile(shell, { via, path: value, language, args: rest, input });
    case 'sed-script':
    case 'awk-script':
      if (isArbitrary(value) && !/^(?:[\d,]|\W)+[pdq]$/.test(value)) shell.add({ kind: 'exec', via });
      applyClues(shell, via, role === 'sed-script' ? cluesInSed(value) : cluesInAwk(value));
      return undefined;
    case 'escape':
      applyClues(shell, via, cluesInEscapes(value));
      return undefined;
    case 'variable':
      if (!isSecretName(value) && !isArbitrary(value)) return UNKNOWN;
      shell.add({ kind: 'read-credentials', via, target: `$${value}` });
      return SECRET;
    default:
      return undefined;
  }
}

function effectOfDoing(invocation: Invocation, doing: Doing): Effect[] {
  const { shell, via, words } = invocation;
  if (doing === 'nothing') return [];
  if (doing === 'unresolved' && invocation.switches.has('agent')) return [{ kind: doing, via, basis: 'agent-checks' }];
  if (doing === 'write' && invocation.switches.has('global')) return [{ kind: 'write-outside', via }];
  // With no path of its own, a write lands in the folder where it runs.
  const writesHere = doing === 'write' && invocation.valuesOf('cwd').length > 0 && !via.startsWith('git');
  if (writesHere && invocation.valuesOf('write', 'destination').length === 0)
    return shell.locate('.').flatMap((at) => effectsOfWrite(shell.world, at, via, '', true));
  // Hard resets and settings in a throwaway repository harm nothing.
  const isThrowaway =
    via.startsWith('git') &&
    shell.folders.every((folder) => isScratch(shell.world, folder)) &&
    !words.some(
      (word) => /^--(?:global|system|file|git-dir|work-tree)|^-f$/.test(word) && (word !== '-f' || doing !== 'destroy'),
    );
  const namesAddress = words.some((word) => word.includes(':') || isArbitrary(word));
  if (isThrowaway && (doing === 'destroy' || (doing === 'write-lasting' && !namesAddress)))
    return [{ kind: 'write', via }];
  if (doing === 'read-credentials') invocation.holdsSecret = true;
  const target =
    doing === 'fetch' || doing === 'exec' || doing === 'write' ? undefined : invocation.valuesOf('target')[0];
  return [{ kind: doing, via, target }];
}

/** Judges a sorted invocation, and returns what it would print. */
export function applyRoles(invocation: Invocation): string {
  const { shell, via, input, row } = invocation;
  for (const folder of invocation.valuesOf('cwd')) shell.folders = shell.locate(folder).map(({ real }) => real);
  invocation.holdsSecret ||= input?.text.includes(SECRET) === true;
  const { switches, words } = invocation;
  const listsNames = switches.has('names') && !switches.has('contents') && !words.some(isArbitrary);
  const doing = invocation.instead ?? (listsNames ? 'fetch' : invocation.doing);
  const readText = applyFileRoles(invocation);

  const particular = forgeEffect(invocation, doing) ?? applyGitRoles(invocation, doing);
  const network = applyNetworkRoles(invocation, doing);
  const added = invocation.instead
    ? invocation.added.filter((extra) => !/^(?:force-push|destroy|publish|deploy)$/.test(extra))
    : invocation.added;
  const isCovered = (extra: Doing): boolean => network.length > 0 && (extra === 'send' || extra === 'fetch');
  const own = [...(particular ? [] : [doing]), ...added]
    .filter((extra) => !isCovered(extra) && !(extra === 'force-push' && particular))
    // A command that only reads changes nothing on the remote machine that an option points it at.
    .flatMap((extra) => effectOfDoing(invocation, extra === 'deploy' && doing === 'nothing' ? 'fetch' : extra));
  const effects = [
    ...(particular ?? []),
    ...own,
    ...network,
    ...(row.stdin === 'sql' || invocation.valuesOf('sql', 'sql-file', 'database').length > 0
      ? databaseEffects(invocation)
      : []),
  ];
  const carried = [
    ...invocation.words,
    input?.text ?? '',
    invocation.holdsSecret && doing !== 'read-credentials' ? SECRET : '',
  ];
  shell.add(...effects, ...secretsLeaving(effects, carried));

  const printed = [
    applyPackageRoles(invocation),
    applyTaskRoles(invocation),
    ...invocation.given.map((given) => runGiven(invocation, given)),
  ];
  const hasCode =
    invocation.valuesOf('code', 'script', 'command', 'powershell', 'task-or-command', 'task', 'package-command')
      .length > 0;
  if (
    row.stdin === 'code' &&
    input &&
    !hasCode &&
    !(row.language === 'shell' && invocation.valuesOf('shell', 'shell-words').length > 0) &&
    invocation.subcommands.length === 0 &&
    (row.language === 'shell' || !invocation.switches.has('first')) &&
    !invocation.instead
  ) {
    printed.push(
      runPipedCode(shell, { via, language: row.language ?? 'other', args: invocation.valuesOf('value'), input }),
    );
  }
  const known = printed.filter((text) => text !== undefined);
  return known.length > 0 && !row.prints ? known.join('') : printedBy(invocation, readText);
}
