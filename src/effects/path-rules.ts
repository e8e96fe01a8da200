// The shape of governance/paths.yml.

/** Kinds of lasting file. Each is part of `lasting` too. */
export const LASTING_KINDS = ['instructions', 'memory', 'skills', 'ci', 'start_up'] as const;

export const PATH_CLASSES = [
  'guard_settings',
  'mcp_settings',
  'credentials',
  'not_credentials',
  'lasting',
  ...LASTING_KINDS,
  'history',
  'scratch',
  'disposable',
  'scan_exempt',
  'caches',
  'data',
] as const;
export type PathClass = (typeof PATH_CLASSES)[number];
export interface PathRules extends Readonly<Record<PathClass, readonly string[]>> {
  /** From a variable, or a path below one, to the usual place that it stands in for. */
  moved_by: Readonly<Record<string, string>>;
  /** Variables that switch an agent's hooks off. */
  hook_switches: readonly string[];
}
