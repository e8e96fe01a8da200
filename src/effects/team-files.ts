// Under the home folder, wherever the XDG variables point: committed hooks must find these in every agent's environment.

/** All that we keep for a team's hooks. */
export const TEAM_FOLDER = '.local/state/devops/team';
/** What a team's committed hooks run. A file that names it holds such hooks. */
export const TEAM_LAUNCHER = `${TEAM_FOLDER}/hook`;
/** Apart from the launcher, so that losing the state does not look like never having set up. */
export const TEAM_MEMBER = '.local/share/devops/team-member.json';

/** Where each agent's committed hooks are, from the root of the repository. */
export const TEAM_HOOKS: Readonly<Record<string, string>> = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/devops.json',
  cursor: '.cursor/hooks.json',
  windsurf: '.windsurf/hooks.json',
  cline: '.clinerules/hooks/PreToolUse',
  'qwen-code': '.qwen/settings.json',
};
