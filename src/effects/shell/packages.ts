import { posix } from 'node:path';
import { isInWorkspace, isScratch } from '../paths.js';
import type { Ecosystem } from '../programs.js';
import { isKnown, UNKNOWN } from '../unknown.js';
import type { Shell } from './analysis.js';
import { contentOf, isJustWritten, readFile } from './files.js';
import type { Invocation } from './invocation.js';
import { dependenciesIn, establishedText, foldersUp, overridesIn, projectHas } from './manifests.js';

const OUR_PACKAGE = /^devops-guard(?:@|$)/;

/** The name without its version. An address or an alias is a name of its own, since it brings other code. */
function nameOf(specifier: string): string {
  if (/:|\s@\s/.test(specifier)) return specifier.replace(/\/\/[^/@]*@/, '//');
  return /^@?[^@=<>~![;\s]+/.exec(specifier)?.[0] ?? specifier;
}

function isLocal(shell: Shell, specifier: string, ecosystem: Ecosystem): boolean {
  if (/@?workspace:/.test(specifier)) return true;
  const path = specifier.replace(/^(?:file|link):/, '').replace(/\[.*\]$/, '');
  const isPath =
    /^[./~]/.test(path) ||
    (ecosystem === 'python' && /^[\w.+*/-]+\.(?:whl|tar\.gz)$/.test(path)) ||
    (ecosystem === 'go' && /^[^./]+(?:\/|$)|\.go$/.test(path));
  return (
    isPath && shell.locate(path).every(({ real }) => isInWorkspace(shell.world, real) || isScratch(shell.world, real))
  );
}

function add({ shell, via, row, switches }: Invocation, specifier: string): void {
  const ecosystem = row.ecosystem ?? 'system';
  const name = nameOf(specifier);
  const isGlobal = switches.has('global');
  if (isGlobal && OUR_PACKAGE.test(specifier)) shell.add({ kind: 'tamper', via });
  else if (isLocal(shell, specifier, ecosystem))
    shell.add({ kind: isGlobal && ecosystem === 'node' ? 'write-outside' : 'exec', via });
  else if (isGlobal || !isKnown(name) || !projectHas(shell, ecosystem, name))
    shell.add({ kind: 'install', via, target: name });
}

function linesOf(path: string, text: string | undefined): string[] {
  if (posix.basename(path) === 'Gemfile')
    return Array.from((text ?? '').matchAll(/^[ \t\ufeff]*gem[ (]+["']([^"'\n]+)/gm), ([, name = '']) => name);
  if (/\.ya?ml$/.test(path))
    return Array.from((text ?? '').matchAll(/^[ \t]*- +["']?([^\s"'#]+)/gm), ([, name = '']) => name).filter(
      (name) => !/:$|^(?:defaults|conda-forge)$/.test(name),
    );
  return (text ?? '')
    .split('\n')
    .map((line) => line.replace(/(?:^|\s)#.*/, '').trim())
    .filter((line) => /^\w|^--?(?:i|extra-index|index)/.test(line));
}

/** Editing a manifest and then installing adds a package as surely as naming it does. */
function checkManifest(invocation: Invocation, path: string): void {
  const { shell, via } = invocation;
  if (!isJustWritten(shell, path)) return;
  const [before, now] = [establishedText(shell, path), contentOf(shell, path)];
  if (posix.basename(path) !== 'package.json') {
    const known = new Set(linesOf(path, before).map(nameOf));
    for (const line of linesOf(path, now)) if (!known.has(nameOf(line))) add(invocation, line);
    return;
  }
  const forced = new Set(overridesIn(before));
  for (const target of overridesIn(now))
    if (/^(?!(?:workspace|file|link|catalog|patch):|\$).*[:/]/.test(target) && !forced.has(target))
      shell.add({ kind: 'install', via, target });
  const known = dependenciesIn(before);
  for (const [name, range] of dependenciesIn(now)) {
    if (known.get(name) === range || /^(?:workspace|file|link|catalog):/.test(range)) continue;
    if (/[:/]/.test(range)) shell.add({ kind: 'install', via, target: `${name}@${range}` });
    else if (!known.has(name)) add(invocation, name);
  }
}

function isCommonTool({ shell, row }: Invocation, name: string): boolean {
  return shell.world.programs.commonTools.includes(`${row.ecosystem} ${name}`);
}

/** Runs a program through npx or its kin, which fetches it if the project lacks it. */
function runPackage(invocation: Invocation, specifier: string, args: readonly string[]): string {
  const { shell, input } = invocation;
  const name = nameOf(specifier);
  const isNamedApart = invocation.valuesOf('package').length > 0;
  if (!isNamedApart && !isCommonTool(invocation, name) && !OUR_PACKAGE.test(name)) add(invocation, specifier);
  shell.add({ kind: 'exec', via: invocation.via });
  const isPath = /^[./]/.test(name);
  return isKnown(name) && !name.includes(':')
    ? shell.analysis.run.words(shell, [isPath ? name : posix.basename(name), ...args], input)
    : UNKNOWN;
}

export function applyPackageRoles(invocation: Invocation): string | undefined {
  const { shell, via, row, subcommands } = invocation;
  const isRunner = invocation.valuesOf('package-command', 'command').length > 0;
  const isDryRun = invocation.instead === 'fetch' && !isRunner;
  for (const specifier of invocation.valuesOf('package')) {
    if (isDryRun && isKnown(specifier) && !/[:/]/.test(specifier.replace(/^@[\w.-]+\//, ''))) continue;
    if (!isRunner || !isCommonTool(invocation, nameOf(specifier))) add(invocation, specifier);
  }
  if (invocation.valuesOf('removed-package').some((name) => OUR_PACKAGE.test(name))) shell.add({ kind: 'tamper', via });
  for (const path of invocation.valuesOf('manifest')) {
    if (path.includes('://')) add(invocation, path);
    else {
      readFile(shell, path, via);
      for (const { real } of shell.locate(path)) checkManifest(invocation, real);
    }
  }
  const installsAll =
    row.operands?.includes('package') ||
    (via === 'yarn' && invocation.given.length === 0) ||
    /^(?:install|ci)$/.test(subcommands[0] ?? '');
  if (row.ecosystem === 'node' && installsAll)
    for (const folder of foldersUp(shell)) checkManifest(invocation, `${folder}/package.json`);
  if (/^bundler?$/.test(via) && /^(?:install|update|)$/.test(invocation.valuesOf('value')[0] ?? ''))
    for (const folder of foldersUp(shell)) checkManifest(invocation, `${folder}/Gemfile`);
  const command = invocation.given.find(({ role }) => role === 'package-command');
  return command && runPackage(invocation, command.value, command.rest);
}
