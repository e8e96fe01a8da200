import { accessSync, constants, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { parse } from 'jsonc-parser';
import { visibleLine } from '../../text/display.js';
import { isObject, type JsonObject } from '../../text/json.js';
import { messageOf, Problem } from '../../text/problem.js';
import { readExact } from './files.js';
import type { Fault, Installer, Scope, Wiring } from './installer.js';

const PROBE_TIMEOUT_MS = 20_000;

export interface Diagnosis {
  /** Where our hooks are wired, up to date or not. */
  scopes: Scope[];
  faults: Fault[];
}

/** An agent's settings, for looking at. A file that is missing or cannot be read has none. */
export function settingsIn(file: string): JsonObject {
  try {
    const settings: unknown = parse(readExact(file)?.trimStart() ?? '');
    return isObject(settings) ? settings : {};
  } catch {
    return {};
  }
}

function initCommand(installer: Installer, scope: Scope): string {
  return `run \`devops init --agent ${installer.name}${scope.kind === 'user' ? ' --user' : ''}\``;
}

function stateOf({ file, edit, isExecutable }: Wiring): 'absent' | 'stale' | 'current' {
  const text = readExact(file);
  if (text === undefined || edit.remove(text, {}) === text) return 'absent';
  try {
    if (isExecutable) accessSync(file, constants.X_OK);
  } catch {
    return 'stale';
  }
  return edit.add(text, {}).text === text ? 'current' : 'stale';
}

/** Runs the wired command from this folder as the agent would, on a call that must be refused and one that must pass. */
function probe(installer: Installer, scope: Scope, cwd: string): Fault[] {
  const scratch = mkdtempSync(join(tmpdir(), 'devops-doctor-'));
  try {
    // The calls belong to a throwaway project and state, so that they leave no trace.
    mkdirSync(join(scratch, '.git'));
    const env = {
      XDG_STATE_HOME: join(scratch, 'state'),
      XDG_CONFIG_HOME: join(scratch, 'config'),
      DEVOPS_RESIDENT: 'off',
    };
    const tryCall = (shellCommand: string): { isRefused: boolean; output: string } => {
      const { command, event, isRefusal } = installer.probe(scope, {
        session: 'doctor',
        cwd: scratch,
        command: shellCommand,
      });
      const result = execaSync('/bin/sh', ['-c', command], {
        cwd,
        env,
        input: JSON.stringify(event),
        reject: false,
        timeout: PROBE_TIMEOUT_MS,
      });
      const output = `${result.stdout}${result.stderr}`;
      return { isRefused: isRefusal({ status: result.exitCode, stdout: result.stdout }), output };
    };
    const [denied, passed] = [tryCall('devops rotate-key'), tryCall('pwd')];
    if (denied.isRefused && denied.output.includes('self-protection') && !passed.isRefused) return [];
    const said = visibleLine((passed.isRefused ? passed : denied).output.slice(0, 300)) || 'no answer';
    return [
      {
        problem: `The hook does not work when it is run (${said})`,
        fix: `mend that, or reinstall devops-guard and ${initCommand(installer, scope)}`,
      },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Whether an agent that starts in `cwd` would be guarded, and if not, why. */
export function diagnose(installer: Installer, cwd: string, root: string): Diagnosis {
  const scopes: Scope[] = [];
  const faults: Fault[] = [];
  for (const scope of [{ kind: 'project', root }, { kind: 'user' }] as const) {
    try {
      const states = installer.wiring(scope).map(stateOf);
      if (states.every((state) => state === 'absent')) continue;
      scopes.push(scope);
      if (states.every((state) => state === 'current')) faults.push(...probe(installer, scope, cwd));
      else
        faults.push({
          problem: `The ${scope.kind} hooks are incomplete, altered or from another install`,
          fix: initCommand(installer, scope),
        });
    } catch (error) {
      faults.push({
        problem: messageOf(error),
        fix: error instanceof Problem ? error.fix : initCommand(installer, scope),
      });
    }
  }
  if (scopes.length > 0) faults.push(...installer.faults({ cwd, root, scopes }));
  else if (faults.length === 0)
    faults.push({ problem: 'No hooks are installed', fix: initCommand(installer, { kind: 'project', root }) });
  return { scopes, faults };
}
