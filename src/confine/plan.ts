import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { randomHex } from '../crypto/digest.js';
import type { Context } from '../guard/context.js';
import type { Fault } from '../install/installer.js';
import { realPath } from '../platform/read.js';
import { RUN_VARIABLE, runFile } from '../state/runs.js';
import { type Confinement, compileConfinement, isUnder } from './compile.js';
import { numberedFaults } from './git-settings.js';
import { gitWrapper } from './git-wrapper.js';
import { excludesFor, placeholdersOf } from './placeholders.js';
import { isMacOs, locateProgram, pathFolders, toolFaults, versionFaults } from './prerequisites.js';
import type { Launch, Sandbox } from './sandbox.js';

/** What our hooks and the agent itself start by name, outside the sandbox. */
const RUN_OUTSIDE = ['node', 'git', 'cat', 'sh', 'bash', 'env', 'bwrap', 'socat', 'rg'];
const WILDCARD = /[*?[\]{}\\\p{Cc}]/u;

/** All that starting one confined agent takes. Planning writes nothing. */
export interface RunPlan extends Launch {
  id: string;
  faults: Fault[];
  program: string;
  confinement: Confinement;
  variables: Record<string, string>;
  /** Links to the real programs, for the front of a PATH that has a folder which commands can write. Git may get a script. */
  pinned: { link: string; program: string; script?: string }[];
  placeholders: string[];
  excludes: { file: string; text: string };
}

function wildcardFaults({ writable, readOnly, hidden }: Confinement): Fault[] {
  const path = [...writable, ...readOnly, ...hidden].find((each) => WILDCARD.test(each));
  if (path === undefined) return [];
  return [
    {
      problem: `The sandbox would take ${path} for a pattern, and not protect it`,
      fix: 'rename it, or list a credential of that name under `readable` in confinement.yml',
    },
  ];
}

export function planRun(context: Context, sandbox: Sandbox, typed: string, args: readonly string[]): RunPlan {
  const { store } = context;
  const id = `r-${randomHex(6)}`;
  const cwd = realPath(process.cwd());
  const start = { id, context, cwd, args };
  const agentFiles = [store.root, cwd].flatMap((folder) => sandbox.settingsFiles.map((name) => join(folder, name)));
  const confinement = compileConfinement(context, cwd, agentFiles);
  const isWritable = (path: string): boolean => isUnder(path, confinement.writable);
  const locate = (name: string): string | undefined => locateProgram(name, isWritable);
  const program = locate(typed);

  const bin = join(store.user.path, runFile(id, 'bin'));
  const isExposed = pathFolders().some((folder) => isWritable(realPath(folder)));
  const wraps = (name: string): boolean => name === 'git' && sandbox.locksGitConfig === true && !isMacOs();
  const pinned = RUN_OUTSIDE.filter((name) => isExposed || wraps(name)).flatMap((name) => {
    const found = locate(name) ?? (name === 'node' ? process.execPath : undefined);
    const script = found && wraps(name) ? gitWrapper(found, store.repository, dirname(bin)) : undefined;
    return found ? { link: join(bin, name), program: found, script } : [];
  });
  const placeholders = isMacOs() ? [] : placeholdersOf(confinement, cwd, sandbox.placeholders);
  const excludes = { file: join(tmpdir(), `devops-${id}.gitignore`), text: excludesFor(confinement, placeholders) };
  const variables = {
    [RUN_VARIABLE]: id,
    ...sandbox.gitSetting('core.excludesFile', excludes.file),
    ...(pinned.length > 0 ? { PATH: `${bin}${delimiter}${process.env.PATH}` } : {}),
  };
  const missing = {
    problem: `${typed} was not found, or only where a confined command could replace it`,
    fix: `install ${sandbox.installer.title} outside the project, on the PATH`,
  };
  const faults = [
    ...toolFaults(locate),
    ...(program ? versionFaults(sandbox, program) : [missing]),
    ...sandbox.faults(start, confinement),
    ...numberedFaults(confinement.secrets),
    ...wildcardFaults(confinement),
  ];
  const launch = sandbox.compile(confinement, start, variables);
  return { ...launch, id, faults, program: program ?? typed, confinement, variables, pinned, placeholders, excludes };
}
