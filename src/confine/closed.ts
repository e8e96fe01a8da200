import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { sha256Hex } from '../crypto/digest.js';
import type { ToolCall } from '../effects/effect.js';
import { isInside } from '../effects/paths.js';
import type { Context, SessionContext } from '../guard/context.js';
import { record } from '../platform/folder.js';
import { readBytes } from '../platform/read.js';
import { runFile } from '../state/runs.js';
import { parseObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import type { Confinement } from './compile.js';
import { fixedHints, hasFixedHint } from './fixed-hints.js';
import { portHints } from './port-hint.js';
import { listeningPorts } from './port-table.js';

// A program that meets the sandbox says only that something is missing. This names the setting that opens it.

/** What one run keeps from its commands, and a setting could open. */
interface Closed {
  paths: string[];
  variables: string[];
  /** The names that hidden `.env` files set. Most loaders pass over such a file in silence. */
  defined: [name: string, file: string][];
  /** The ports on which this machine listened at the start. */
  services: number[];
}

const FILE = 'closed.json';
const COMMAND_OUTPUT = /^(?:Bash|BashOutput|TaskOutput|Monitor)$/;
const FAILURE =
  /failed to connect|ECONNREFUSED|connection[ _]refused|no such file|not (?:be )?(?:found|set|defined|exist|permitted|provided|readable)|n't (?:set|exist|find|open|read)|(?:cannot|could not|unable to|failed to) (?:find|open|read|load|access|stat)|denied|ENOENT|EACCES|KeyError|missing|required|undefined|unbound|unset|is empty|must be set/i;
/** Of longer output, this much is read at each end. */
const EDGE_CHARS = 32_000;
const MAX_HINTS = 3;
/** The model takes the hint for our own words, so a name that could be a sentence is not repeated. */
const PLAIN = /^[\w.~/@+-]{1,120}$/;

function namesIn(file: string): string[] {
  const text = /\/[^/]*\.env[^/]*$/i.test(file) ? tried(() => readBytes(file, 1 << 20)?.toString()).value : '';
  return Array.from(
    text?.matchAll(/^[ \t\ufeff]*(?:export )?([A-Z][A-Z\d_]{2,63})[ \t]*=/gm) ?? [],
    ([, name = '']) => name,
  );
}

export function noteClosed({ store }: Context, run: string, { root, openable, secrets }: Confinement): void {
  const defined = openable
    .filter((path) => isInside(path, root))
    .flatMap((file) => namesIn(file).flatMap((name) => (name in process.env ? [] : [[name, file]])));
  const services = tried(listeningPorts).value ?? [];
  store.user.replace(runFile(run, FILE), record({ paths: openable, variables: secrets, defined, services }));
}

/** Each line that reports a failure, with the one before it, where validators put the name. */
function complaintsIn(output: string): string[] {
  const text = output.length > 2 * EDGE_CHARS ? `${output.slice(0, EDGE_CHARS)}\n${output.slice(-EDGE_CHARS)}` : output;
  const lines = text.split('\n');
  return lines.flatMap((line, index) =>
    FAILURE.test(line) || hasFixedHint(line) ? [lines[index - 1] ?? '', line] : [],
  );
}

/** The hidden paths that hold a file which was asked for and is really there. */
function pathsMeant(text: string, { paths }: Closed, cwd: string, root: string, home: string): string[] {
  // The folder's own name may hold spaces.
  const words = text
    .replaceAll(`${root}/`, './')
    .replaceAll(`${home}/`, '~/')
    .split(/[\s'"`‘’“”:,;=()[\]<>]+/);
  const names = [...new Set(words.map((word) => word.replace(/\.$/, '')))].filter((word) => /\w/.test(word));
  const asked = names.flatMap((name) =>
    name.startsWith('~/') ? join(home, name.slice(2)) : [resolve(cwd, name), resolve(root, name)],
  );
  // A script may have changed folder first.
  const isDeeper = (path: string): boolean =>
    isInside(path, root) &&
    names.some((name) => name.includes('.') && !isAbsolute(name) && path.endsWith(`/${name}`) && existsSync(path));
  const exact = paths.filter((path) => asked.some((each) => isInside(each, path) && existsSync(each)));
  return exact.length > 0 ? exact : paths.filter(isDeeper);
}

/** Undefined unless a command complains of something that the sandbox keeps from it. A session hears of each once. */
export function hintOnClosed(
  { store, session, world, config }: SessionContext,
  run: string,
  call: ToolCall,
  output: string,
): string | undefined {
  if (!COMMAND_OUTPUT.test(call.name) || call.input.dangerouslyDisableSandbox) return undefined;
  const text = complaintsIn(output).join('\n');
  const stored = text ? parseObject(store.user.read(runFile(run, FILE))) : undefined;
  if (!stored) return undefined;
  const closed: Closed = { paths: [], variables: [], defined: [], services: [], ...stored };
  const { root } = store;
  const { home, userConfig } = world.places;
  const typed = (path: string): string => {
    if (isInside(path, root)) return relative(root, path);
    return isInside(path, home) ? `~/${relative(home, path)}` : path;
  };
  const words = new Set(text.split(/\W+/));
  const files = [
    ...pathsMeant(text, closed, call.cwd, root, home),
    ...closed.defined.flatMap(([name, file]) => (words.has(name) ? file : [])),
  ];
  const settings = typed(join(userConfig, 'governance/confinement.yml'));
  const add = (line: string): string => `the user can add \`${line}\` to ${settings} and start \`devops run\` again.`;
  const hints = [
    ...portHints(text, { declared: config.confinement.ports, atStart: closed.services, now: listeningPorts }, add),
    ...fixedHints(text),
    ...files.map(typed).map((name) => {
      const [what, entry] = PLAIN.test(name) ? [name, `"${name}"`] : ['a file that this command needs', 'ITS_PATH'];
      return `hides ${what}, which may be why this failed. To open it, ${add(`readable: [${entry}]`)}`;
    }),
    ...closed.variables
      .filter((name) => words.has(name))
      .map(
        (name) =>
          `withholds $${name}, which may be why this failed. To pass it on, ${add(`kept_variables: [${name}]`)}`,
      ),
  ];
  const isNew = (hint: string): boolean =>
    store.user.create(runFile(run, `hinted/${sha256Hex(`${session.id} ${hint}`).slice(0, 16)}`), '');
  const lines = [...new Set(hints)]
    .slice(0, MAX_HINTS)
    .filter(isNew)
    .map((hint) => `devops: the sandbox ${hint}`);
  return lines.join('\n') || undefined;
}
