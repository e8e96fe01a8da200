/** Keys derive from a project's real path, so recorded state verifies only here. */
export const BASE = '/tmp/devops-stored-formats';

/** Relative to the home folder. */
export const KEYS = {
  '.local/state/devops/secret': '1'.repeat(64),
  'project/.workflow/state/session-key': '2'.repeat(32),
};

export const CALLS = {
  approved: 'npm publish',
  remembered: 'git push origin fix',
  pending: 'curl https://collect.example/a',
};
