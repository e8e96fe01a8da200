import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { canonicalJson } from '../../crypto/canonical.js';
import { sha256Hex } from '../../crypto/digest.js';
import { isInside } from '../../effects/paths.js';
import { mainCheckout } from '../../platform/project.js';
import { type JsonObject, parseObject } from '../../text/json.js';
import { readExact, realLocation } from '../files.js';
import { isHookCommand } from '../hook-command.js';
import type { Fault, Scope, Situation } from '../installer.js';
import { isTeamCommand } from '../team/command.js';
import { configIn, TERMINAL, tableAt } from './config.js';
import { AGENT, configFile, hooksFile } from './wiring.js';

export const SYSTEM_CONFIG = '/etc/codex/config.toml';
const REQUIREMENTS = '/etc/codex/requirements.toml';

const listOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.map((item) => tableAt(item)) : []);

/** Codex notes the review of a hook under its place in the file, with a digest of its definition. */
function reviews(file: string, hooks: JsonObject, user: JsonObject): { isReviewed: boolean; isOff: boolean }[] {
  return Object.entries(hooks).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupIndex) =>
      listOf(group.hooks).flatMap((hook, index) => {
        if (!isHookCommand(hook.command, AGENT) && !isTeamCommand(hook.command)) return [];
        const name = event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
        const digest = sha256Hex(canonicalJson({ event_name: name, hooks: [{ async: false, ...hook }] }));
        const states = [file, realLocation(file)].map((path) =>
          tableAt(user, 'hooks', 'state', `${path}:${name}:${groupIndex}:${index}`),
        );
        return {
          isReviewed: states.some((state) => state.trusted_hash === `sha256:${digest}`),
          isOff: states.some((state) => state.enabled === false),
        };
      }),
    ),
  );
}

function isTrusted(root: string, user: JsonObject): boolean {
  const levels = [root, mainCheckout(root)].map((folder) => tableAt(user, 'projects', folder).trust_level);
  return levels.find(Boolean) === 'trusted';
}

/** Why Codex would not run the hooks of one scope. */
function notLoaded(scope: Scope, cwd: string, user: JsonObject): Fault[] {
  const file = hooksFile(scope.kind === 'user' ? scope : { kind: 'project', root: scope.root });
  const settings = parseObject(readExact(file) ?? '{}');
  if (!settings) {
    const problem = `Codex ignores ${file}, because it is not plain JSON`;
    return [{ problem, fix: 'remove its comments, trailing commas and byte order mark' }];
  }
  const states = reviews(file, tableAt(settings, 'hooks'), user);
  const unreviewed = states.filter(({ isReviewed }) => !isReviewed).length;
  const root = scope.kind === 'project' ? scope.root : undefined;
  return [
    root !== undefined &&
      !existsSync(dirname(configFile(scope))) && {
        problem: "This worktree has no .codex folder, so Codex does not load the main checkout's hooks",
        fix: 'run `devops init --agent codex` here',
      },
    root !== undefined &&
      states.length === 0 &&
      mainCheckout(root) !== root && {
        problem: `In a worktree Codex runs the main checkout's hooks, and ${file} has none of ours`,
        fix: "check out a branch with the team's hooks there, or run `devops init --agent codex --user`",
      },
    root !== undefined &&
      !isTrusted(root, user) && {
        problem: 'Codex does not trust this project, so it ignores its hooks',
        fix: `start \`codex\` here and trust the folder, or set trust_level = "trusted" under [projects.${JSON.stringify(root)}] in ${configFile({ kind: 'user' })}`,
      },
    root !== undefined &&
      cwd !== root &&
      !existsSync(join(root, '.git')) && {
        problem: `This is not a git checkout, so Codex loads the hooks only when started in ${root} itself`,
        fix: 'start it there, or run `devops init --agent codex --user`',
      },
    unreviewed > 0 && {
      problem: `Codex silently skips hooks that are new or changed until you review them: ${unreviewed} of ours in ${file}`,
      fix: 'start `codex` here and trust them on its "Hooks need review" screen, or under /hooks',
    },
    states.some(({ isOff }) => isOff) && {
      problem: `A hook of ours in ${file} is switched off`,
      fix: 'start `codex` here and switch it on under /hooks',
    },
  ].filter((fault) => fault !== false);
}

/** The project's config files, the one that wins first. */
export function projectConfigs(folder: string, root: string): string[] {
  const own = configFile({ kind: 'project', root: folder });
  return folder !== root && isInside(folder, root) ? [own, ...projectConfigs(dirname(folder), root)] : [own];
}

export function faults({ cwd, root, scopes }: Situation): Fault[] {
  const userFile = configFile({ kind: 'user' });
  const user = configIn(userFile);
  const loading = scopes.map((scope) => notLoaded(scope, cwd, user));
  // An untrusted project's settings do not count. Where our hooks are among them, that is reported already.
  const isProjectRead = isTrusted(root, user) || scopes.every(({ kind }) => kind === 'project');
  const files = [REQUIREMENTS, ...(isProjectRead ? projectConfigs(cwd, root) : []), userFile, SYSTEM_CONFIG];
  const feature = (name: string): { file: string; value: unknown } | undefined =>
    files
      .map((file) => ({ file, value: tableAt(configIn(file), 'features')[name] }))
      .find(({ value }) => value !== undefined);
  const hooks = feature('hooks') ?? feature('codex_hooks');
  const terminal = feature(TERMINAL);
  return [
    ...(loading.some((found) => found.length === 0) ? [] : loading.flat()),
    hooks?.value === false && {
      problem: `${hooks.file} switches hooks off, so none of ours runs`,
      fix: 'remove `hooks = false` from its [features]',
    },
    configIn(REQUIREMENTS).allow_managed_hooks_only === true && {
      problem: `${REQUIREMENTS} sets allow_managed_hooks_only, so none of our hooks runs`,
      fix: 'ask its administrator to remove that',
    },
    terminal?.value !== false && {
      problem: 'Codex can open a terminal and type commands into it that no hook sees',
      fix: `set \`${TERMINAL} = false\` under [features] in ${terminal?.file ?? userFile}`,
    },
  ].filter((fault) => fault !== false);
}
