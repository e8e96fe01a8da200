import { posix } from 'node:path';
import { isObject, type JsonObject, parseObject } from '../../text/json.js';
import type { Ecosystem } from '../programs.js';
import type { Shell } from './analysis.js';
import { contentOf, isJustWritten } from './files.js';

const MANIFESTS: Partial<Record<Ecosystem, string[]>> = {
  python: [
    'pyproject.toml',
    'requirements.txt',
    'requirements-dev.txt',
    'requirements/dev.txt',
    'setup.cfg',
    'setup.py',
    'Pipfile',
    'uv.lock',
    'poetry.lock',
  ],
  rust: ['Cargo.toml', 'Cargo.lock'],
  go: ['go.mod'],
  ruby: ['Gemfile', 'Gemfile.lock'],
  php: ['composer.json'],
};
/** Every project has its language and its installer, though no manifest lists them. */
const TOOLCHAIN: Partial<Record<Ecosystem, string[]>> = {
  python: ['python', 'pip', 'setuptools', 'wheel'],
  go: ['go', 'toolchain'],
};
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

/** From the shell's folder up to the top of its checkout. */
export function foldersUp({ cwd, world }: Shell): string[] {
  const top = world.files.checkoutOf(cwd)?.root ?? cwd;
  const folders = [cwd];
  for (let folder = cwd; folder.length > top.length && folder.startsWith('/'); folders.push(folder))
    folder = posix.dirname(folder);
  return folders;
}

export function parseManifest(text: string | undefined): JsonObject {
  return parseObject(text?.trimStart()) ?? {};
}

/** Names, with what each is asked to be. */
export function dependenciesIn(text: string | undefined): Map<string, string> {
  const manifest = parseManifest(text);
  return new Map(
    DEPENDENCY_FIELDS.flatMap((field) => (isObject(manifest[field]) ? Object.entries(manifest[field]) : [])).map(
      ([name, range]) => [name, String(range)],
    ),
  );
}

/** What the manifest forces on its dependencies' dependencies, at any depth. */
export function overridesIn(text: string | undefined): string[] {
  const { overrides, resolutions, pnpm } = parseManifest(text);
  const found: unknown[] = [overrides, resolutions, isObject(pnpm) && pnpm.overrides];
  for (const value of found) if (isObject(value)) for (const inner of Object.values(value)) found.push(inner);
  return found.filter((value) => typeof value === 'string');
}

/** A manifest as it was before this conversation: one that the model has just edited vouches for nothing. */
export function establishedText(shell: Shell, path: string): string | undefined {
  return isJustWritten(shell, path) ? shell.world.files.committed(path) : contentOf(shell, path);
}

export function projectHas(shell: Shell, ecosystem: Ecosystem, name: string): boolean {
  const exists = (path: string): boolean => ['file', 'folder'].includes(shell.world.files.kind(path));
  const spelled = (text: string): string => text.toLowerCase().replaceAll('_', '-');
  if (TOOLCHAIN[ecosystem]?.includes(name)) return true;
  return foldersUp(shell).some((folder) => {
    if (ecosystem === 'node') {
      return (
        dependenciesIn(establishedText(shell, `${folder}/package.json`)).has(name) ||
        exists(`${folder}/node_modules/${name}`) ||
        exists(`${folder}/node_modules/.bin/${name}`)
      );
    }
    if (ecosystem === 'python' && exists(`${folder}/.venv/bin/${name}`)) return true;
    return (MANIFESTS[ecosystem] ?? []).some((file) => {
      const entries = spelled(establishedText(shell, `${folder}/${file}`) ?? '').matchAll(
        /(?:^\s*(?:require\s+)?|["'])([\w@][\w./-]*)(?=\s*(?:$|["'[=<>~!;]|v\d))/gm,
      );
      return Array.from(entries).some(
        ([, listed]) => listed === spelled(name) || (ecosystem === 'go' && spelled(name).startsWith(`${listed}/`)),
      );
    });
  });
}
