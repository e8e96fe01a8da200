import { posix } from 'node:path';
import { mayBeInside } from '../paths.js';
import type { Runner } from '../programs.js';
import { isKnown } from '../unknown.js';
import type { Shell } from './analysis.js';
import { contentOf, isJustWritten } from './files.js';
import { foldersUp, parseManifest } from './manifests.js';

/** Files that a runner loads only if they are selected. Set-up files and configuration are loaded for any selection. */
const TEST = /\.(?:test|spec)\.\w+$|_(?:test|spec)\.\w+$|\/test_[^/]*\.py$/;
/** After any other option, a word could be that option's value, or the option could add files. */
const PLAIN_FLAG =
  /^(?:--|-[qvxsl]+|-r[a-zA-Z]{1,4}|-(?:race|short|cover|failfast)|--(?:run|test|verbose|quiet|silent|coverage|no-coverage|no-cov|no-header|runInBand|disable-warnings)|--?(?:tb|count|timeout|maxfail|color|run|bail|durations|cov|cov-report)=.*|--reporter=\w+)$/;
const PLAIN_WITH_VALUE = /^(?:-[ktmn]|-run|-count|-timeout|--tb|--timeout|--maxfail|--testNamePattern)$/;
const GO_WITH_VALUE = /^--?(?:C|p|tags|exec|toolexec|mod|modfile|overlay|pgo|buildmode|(?:ld|gc|asm)flags)$/;
/** These can add to a selection. */
const SETTINGS = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'pyproject.toml', 'setup.cfg', 'tox.ini', '.rspec'];

function operandsIn(args: readonly string[]): string[] | undefined {
  const words = args.filter((_, at) => !PLAIN_WITH_VALUE.test(args[at - 1] ?? ''));
  const operands = words.filter((word) => !PLAIN_FLAG.test(word) && !PLAIN_WITH_VALUE.test(word));
  const paths = operands
    .slice(/^(?:run|test|t)$/.test(operands[0] ?? '') ? 1 : 0)
    .map((word) => word.replace(/(?<=\.\w+):.*/, ''));
  return paths.length > 0 && paths.every((path) => /^[\w./][\w./-]*$/.test(path)) ? paths : undefined;
}

function mayBeWidened(shell: Shell): boolean {
  const adds = (path: string): boolean =>
    isJustWritten(shell, path) && (path.endsWith('.rspec') || /addopts/.test(contentOf(shell, path) ?? ''));
  return (
    shell.variable('PYTEST_ADDOPTS') !== undefined ||
    foldersUp(shell).some((folder) => SETTINGS.some((name) => adds(`${folder}/${name}`)))
  );
}

/** A package's test script hands a selection on only if it is one bare runner. */
function handsOn(shell: Shell, args: readonly string[]): boolean {
  const script = Object(parseManifest(contentOf(shell, `${shell.cwd}/package.json`)).scripts).test;
  return args[0] === 'test' && /^(?:vitest(?: run| --run)?|jest)$/.test(String(script));
}

/** The files in which `go run` starts. The rest of its package only defines functions, and later words are its data. */
function goEntries(shell: Shell, args: readonly string[]): (path: string) => boolean {
  const words = args
    .slice(args.indexOf('run') + 1)
    .filter((word, at, all) => !word.startsWith('-') && !GO_WITH_VALUE.test(all[at - 1] ?? ''));
  const end = words.findIndex((word) => !word.endsWith('.go'));
  const places = (end < 0 ? words : words.slice(0, end || 1)).flatMap((word) => shell.locate(word));
  return (path) =>
    !path.endsWith('_test.go') &&
    places.some(({ named, real }) => [named, real].some((place) => place === path || place === posix.dirname(path))) &&
    /\bfunc\s+(?:main|init)\s*\(/.test(contentOf(shell, path) ?? 'func main(');
}

/** Whether a runner that is given these arguments may load a file. Unless they are a plain selection, it may load any. */
export function selection(shell: Shell, { selects }: Runner, args: readonly string[]): (path: string) => boolean {
  if (selects === 'main') return goEntries(shell, args);
  const operands = selects && shell.folders.every(isKnown) ? operandsIn(args) : undefined;
  if (!operands || mayBeWidened(shell) || (selects === 'script' && !handsOn(shell, args))) return () => true;
  const isSelected = (path: string, operand: string): boolean => {
    const places = shell.locate(operand.replace(/\/\.\.\.$/, '')).flatMap(({ named, real }) => [named, real]);
    if (places.some((place) => mayBeInside(path, place))) return true;
    if (selects === 'paths') return false;
    if (selects === 'packages')
      return (
        !operand.startsWith('.') ||
        /[^/]\.\.\.|\.\.\../.test(operand) ||
        places.some((place) => place.endsWith('.go') && posix.dirname(place) === posix.dirname(path))
      );
    // A filter is a part of a path, in which some runners take a dot for any character.
    return new RegExp(operand.replace(/^(?:\.{1,2}\/)+/, ''), 'i').test(path);
  };
  return (path) => !TEST.test(path) || operands.some((operand) => isSelected(path, operand));
}
