import { posix } from 'node:path';
import type { CodeLanguage, Reading } from '../code/clues.js';
import { isKnown } from '../unknown.js';
import type { Shell } from './analysis.js';
import { contentOf, isJustWritten } from './files.js';

const ENDINGS = ['js', 'ts', 'mjs', 'cjs', 'tsx', 'jsx', 'mts', 'cts'];

function javaScriptFiles(specifier: string, folder: string, cwd: string): string[] {
  const isAlias = /^[@~]\//.test(specifier);
  if (!isAlias && !/^[./]/.test(specifier)) return [];
  const bases = isAlias
    ? [`${cwd}/src`, cwd].map((root) => root + specifier.slice(1))
    : [posix.resolve(folder, specifier)];
  return bases.flatMap((base) => [
    ...(/\.[cm]?[jt]sx?$/.test(base) ? [base] : []),
    ...ENDINGS.flatMap((ending) => [`${base.replace(/\.[cm]?jsx?$/, '')}.${ending}`, `${base}/index.${ending}`]),
  ]);
}

function pythonFiles(specifier: string, folder: string, cwd: string): string[] {
  const name = specifier.replace(/^\.+/, '');
  const dots = specifier.length - name.length;
  const roots = dots > 0 ? [folder + '/..'.repeat(dots - 1)] : [...new Set([folder, cwd, `${cwd}/src`])];
  return roots.flatMap((root) => ['.py', '/__init__.py'].map((end) => `${root}/${name.replaceAll('.', '/')}${end}`));
}

/** Finds the modules that were written in this session among those that code imports. */
export function moduleLoader(shell: Shell, language: CodeLanguage): Reading['load'] {
  return (specifier, from) => {
    if (!isKnown(specifier)) return undefined;
    const filesOf = language === 'python' ? pythonFiles : javaScriptFiles;
    const path = filesOf(specifier, from ? posix.dirname(from) : shell.cwd, shell.cwd)
      .map((file) => posix.normalize(file))
      .find((file) => isJustWritten(shell, file));
    const real = path && shell.world.files.realPath(path);
    const text = real && contentOf(shell, real);
    if (!real || !text) return undefined;
    shell.analysis.spend();
    return { path: real, text };
  };
}
