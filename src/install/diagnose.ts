import { accessSync, constants, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { parse } from 'jsonc-parser';
import { TEAM_LAUNCHER } from '../effects/team-files.js';
import { isObject, type JsonObject, parseObject } from '../text/json.js';
import { fixFor, messageOf, Problem } from '../text/problem.js';
import { readExact, realLocation } from './files.js';
import { isTeam, SCRIPTS, scriptPath } from './hook-command.js';
import type { Fault, Installer, Probe, Scope, Situation, Wiring } from './installer.js';
import { hasTeamHooks } from './team/committed.js';
import { isSetUp } from './team/membership.js';

const PROBE_TIMEOUT_MS = 20_000;

export interface Diagnosis {
  /** Where our hooks are wired, up to date or not. */
  scopes: Scope[];
  faults: Fault[];
  steps: string[];
  /** The hooks themselves are current and work, so any fault lies in the agent's own settings. */
  areHooksSound?: boolean;
}

/** An agent's settings, for looking at. A file that is missing or cannot be read has none. */
export function settingsIn(file: string): JsonObject {
  try {
    // This parser makes a `__proto__` key the prototype, which the agent's does not. A clone has own keys only.
    const settings: unknown = structuredClone(parse(readExact(file)?.trimStart() ?? ''));
    return isObject(settings) ? settings : {};
  } catch {
    return {};
  }
}

/** A refusal in Claude Code's form. It is parsed, since one stray line beside the JSON makes the agent run the call. */
export function isPreToolUseDenial({ status, stdout }: Parameters<Probe['isRefusal']>[0]): boolean {
  const specific = parseObject(stdout)?.hookSpecificOutput;
  return status === 2 || (isObject(specific) && specific.permissionDecision === 'deny');
}

function initCommand(installer: Installer, scope: Scope): string {
  return `run \`devops init --agent ${installer.name}${scope.kind === 'user' ? ' --user' : ''}\``;
}

export function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The probe runs the pre-tool script alone, and most agents carry on in silence when another one cannot start. */
export function brokenScripts(): Fault[] {
  return Object.values(SCRIPTS)
    .map(scriptPath)
    .filter((file) => !canRun(file))
    .map((file) => ({ problem: `${file} is missing or cannot be run`, fix: 'reinstall devops-guard' }));
}

/** For an agent that is only known to read plain JSON. Once a hook has fired, it has shown that it reads these. */
export function notPlainJson(installer: Installer, { scopes, hasFired }: Situation): string[] {
  return (hasFired ? [] : scopes.flatMap(installer.wiring))
    .filter(({ file }) => !parseObject(readExact(file)))
    .map(
      ({ file }) => `If no hook fires, save ${file} as plain JSON: ${installer.title} may not read comments or a BOM.`,
    );
}

function stateOf({ file, edit, isExecutable }: Wiring): 'absent' | 'stale' | 'current' {
  const text = readExact(file);
  // A file that does not name our hooks need not even parse.
  if (
    !text ||
    !['/hooks/universal', TEAM_LAUNCHER].some((sign) => text.includes(sign)) ||
    edit.remove(text, {}) === text
  )
    return 'absent';
  if (isExecutable && !canRun(file)) return 'stale';
  return edit.add(text, {}).text === text ? 'current' : 'stale';
}

/** Runs the wired command from this folder as the agent would, on a call that must be refused and one that must pass. */
export function probe(installer: Installer, scope: Scope, cwd: string): Fault[] {
  const scratch = mkdtempSync(join(tmpdir(), 'devops-doctor-'));
  try {
    // The calls belong to a throwaway project and state, so that they leave no trace.
    mkdirSync(join(scratch, '.git'));
    writeFileSync(join(scratch, '.git/HEAD'), '');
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
    const said = (passed.isRefused ? passed : denied).output.slice(0, 300) || 'no answer';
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

interface Examined {
  scope: Scope;
  faults: Fault[];
  isUnreadable?: boolean;
}

function examine(installer: Installer, scope: Scope, cwd: string): Examined[] {
  const fix = isTeam(scope)
    ? `run \`devops init --team --agent ${installer.name}\`, and commit that`
    : initCommand(installer, scope);
  try {
    const states = installer.wiring(scope).flatMap((wiring) => (wiring.isSettingOnly ? [] : stateOf(wiring)));
    if (states.every((state) => state === 'absent')) return [];
    if (states.every((state) => state === 'current')) return [{ scope, faults: probe(installer, scope, cwd) }];
    const problem = `The ${isTeam(scope) ? 'team' : scope.kind} hooks are incomplete, altered, or from an older version or another install`;
    return [{ scope, faults: [{ problem, fix }] }];
  } catch (error) {
    const fault = { problem: messageOf(error), fix: error instanceof Problem ? error.fix : (fixFor(error) ?? fix) };
    return [{ scope, faults: [fault], isUnreadable: true }];
  }
}

/** Whether an agent that starts in `cwd` would be guarded, and if not, why. */
export function diagnose(installer: Installer, place: Omit<Situation, 'scopes'>): Diagnosis {
  const project: Scope = { kind: 'project', root: place.root };
  const both = [{ kind: 'user' } as const, project].flatMap((scope) => examine(installer, scope, place.cwd));
  const isCommitted = hasTeamHooks(place.root, installer.name);
  const team = isCommitted && isSetUp(place.root) ? examine(installer, { ...project, isTeam: true }, place.cwd) : [];
  if (both.length + team.length === 0) {
    const fault = isCommitted
      ? { problem: "The team's hooks are here, but you have not set the guard up", fix: 'run `devops init`' }
      : { problem: 'No hooks are installed', fix: initCommand(installer, project) };
    return { scopes: [], steps: [], faults: [fault] };
  }
  // In the home folder the two scopes can be one file, which is wired for either.
  const [first, second] = both.map(({ scope }) => realLocation(installer.wiring(scope)[0]?.file ?? '/'));
  const own =
    first === second ? both.toSorted((a, b) => a.faults.length - b.faults.length).slice(0, 1) : both.reverse();
  const found = [...team, ...own];
  const situation = { ...place, scopes: found.map(({ scope }) => scope) };
  const faults = found.flatMap((each) => each.faults);
  const steps: string[] = [];
  // Whatever else were said of a file that does not parse would be a guess.
  if (found.some(({ isUnreadable }) => isUnreadable)) return { scopes: situation.scopes, faults, steps };
  const areHooksSound = faults.length === 0;
  try {
    faults.push(...installer.faults(situation));
    steps.push(...(installer.steps?.(situation) ?? []));
  } catch (error) {
    // One agent's unreadable file must not keep the others from being checked.
    if (faults.length === 0) faults.push({ problem: messageOf(error), fix: 'make that file readable' });
  }
  return { scopes: situation.scopes, faults, steps, areHooksSound };
}
