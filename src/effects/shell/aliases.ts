import { posix } from 'node:path';
import type { Shell } from './analysis.js';
import { fromEnvironment } from './environment.js';
import { contentOf } from './files.js';
import type { Invocation } from './invocation.js';

function variable(shell: Shell, name: string): string | undefined {
  return shell.variable(name) ?? fromEnvironment(shell, name);
}

/** Quotes and escapes as git reads them; a comment ends the value. */
function gitValue(text: string): string {
  let isQuoted = false;
  let value = '';
  for (const [part] of text.matchAll(/\\.|./gs)) {
    if (part === '"') isQuoted = !isQuoted;
    else if (!isQuoted && /^[#;]$/.test(part)) break;
    else value += { '\\n': '\n', '\\t': '\t' }[part] ?? part.slice(-1);
  }
  return value.trim();
}

/** Every value counts, from conditional includes too: which of them git would take is not worked out. */
function gitAliases(shell: Shell, path: string, name: string, seen: Set<string>): string[] {
  const real = shell.locate(path)[0]?.real ?? path;
  if (seen.has(real)) return [];
  seen.add(real);
  const text = contentOf(shell, real) ?? '';
  shell.analysis.spend(text.length);
  let section = '';
  return text
    .replace(/\\\r?\n/g, '')
    .split('\n')
    .flatMap((line) => {
      const [, header, key = '', value = ''] = /^(?:\[([^\]]*)\]\s*)?(?:([\w-]+)\s*=(.*))?/.exec(line.trim()) ?? [];
      section = header?.toLowerCase() ?? section;
      if (section === 'alias' && key.toLowerCase() === name.toLowerCase()) return [gitValue(value)];
      if (!section.startsWith('include') || key.toLowerCase() !== 'path') return [];
      const included = gitValue(value).replace(/^(?![/~])/, () => `${posix.dirname(path)}/`);
      return shell.analysis.nested(() => gitAliases(shell, included, name, seen));
    });
}

const READERS: Record<string, (shell: Shell, name: string) => string[]> = {
  git(shell, name) {
    const repositories = shell.folders.flatMap((folder) => shell.world.files.checkoutOf(folder)?.repository ?? []);
    const seen = new Set<string>();
    return [
      ...repositories.map((repository) => `${repository}/config`),
      variable(shell, 'GIT_CONFIG_GLOBAL') ?? '~/.gitconfig',
      `${variable(shell, 'XDG_CONFIG_HOME')}/git/config`,
      '/etc/gitconfig',
    ].flatMap((path) => gitAliases(shell, path, name, seen));
  },
  gh(shell, name) {
    const folder = variable(shell, 'GH_CONFIG_DIR') ?? `${variable(shell, 'XDG_CONFIG_HOME')}/gh`;
    const lines = (contentOf(shell, `${folder}/config.yml`) ?? '').split('\n');
    return lines
      .filter((line) => /^\s/.test(line) && line.trim().startsWith(`${name}:`))
      .map((line) =>
        line
          .trim()
          .slice(name.length + 1)
          .trim()
          .replace(/^(['"])(.*)\1$/, '$2'),
      );
  },
  cargo(shell, name) {
    const root = shell.world.files.checkoutOf(shell.cwd)?.root ?? shell.cwd;
    return [...new Set([shell.cwd, root, shell.world.places.home])].flatMap((folder) => {
      const section = /^\[alias\]([\s\S]*?)(?=^\[|$(?![\s\S]))/m.exec(
        contentOf(shell, `${folder}/.cargo/config.toml`) ?? '',
      );
      return Array.from(section?.[1]?.matchAll(/^[ \t]*([\w-]+)[ \t]*=(.*)/gm) ?? [])
        .filter(([, key]) => key === name)
        .map(([, , value = '']) => value.replace(/["'[\],]/g, ' '));
    });
  },
};

/** Judges what a subcommand without a row stands for in the program's own configuration, or in git's `-c`. */
export function runAliases(invocation: Invocation, program: string): void {
  const { shell, words, subcommands, input } = invocation;
  const name = invocation.given.find(({ isOption }) => !isOption)?.value;
  if (name === undefined || subcommands.length > 0 || !Object.hasOwn(READERS, program)) return;
  const given = invocation
    .valuesOf('git-setting')
    .filter((setting) => setting.toLowerCase().startsWith(`alias.${name.toLowerCase()}=`))
    .map((setting) => setting.slice(setting.indexOf('=') + 1));
  for (const alias of [...given, ...(READERS[program]?.(shell, name) ?? [])]) {
    const key = `alias ${program} ${alias}`;
    if (shell.analysis.open.has(key)) continue;
    shell.analysis.open.add(key);
    const child = shell.child();
    child.parameters = words.slice(words.indexOf(name) + 1);
    const command = alias.startsWith('!') ? alias.slice(1) : `${program} ${alias}`;
    shell.analysis.run.script(child, /[;&}]\s*$/.test(command) ? command : `${command} "$@"`, input);
    shell.analysis.open.delete(key);
  }
}
