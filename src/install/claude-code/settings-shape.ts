export type Settings = Record<string, unknown>;
type Check = (value: unknown) => boolean;

export function isObject(value: unknown): value is Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a settings file as Claude Code does: a BOM is fine, a comment is not. */
export function parseSettings(text: string): Settings | undefined {
  try {
    const value: unknown = JSON.parse(text.trim() || '{}');
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const isString: Check = (value) => typeof value === 'string';
const isBoolean: Check = (value) => typeof value === 'boolean';
const isStrings: Check = (value) => Array.isArray(value) && value.every(isString);
const isHook: Check = (hook) =>
  isObject(hook) &&
  (hook.type === 'command' ? isString(hook.command) : /^(http|mcp_tool|prompt|agent)$/.test(String(hook.type)));
const isGroup: Check = (group) =>
  isObject(group) && isString(group.matcher ?? '') && Array.isArray(group.hooks) && group.hooks.every(isHook);

const SHAPES: [Check, string][] = [
  [isObject, 'permissions hooks env sandbox statusLine enabledPlugins extraKnownMarketplaces'],
  [isString, 'model outputStyle language agent apiKeyHelper permissions.defaultMode'],
  [isBoolean, 'disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled'],
  [isBoolean, 'spinnerTipsEnabled respectGitignore skipWebFetchPreflight sandbox.enabled'],
  [isStrings, 'enabledMcpjsonServers disabledMcpjsonServers permissions.additionalDirectories'],
  [Array.isArray, 'permissions.allow permissions.ask permissions.deny'],
  [Number.isInteger, 'cleanupPeriodDays'],
  [(groups) => Array.isArray(groups) && groups.every(isGroup), 'hooks.PreToolUse'],
];

/**
 * One value of the wrong type makes Claude Code drop the whole file, hooks included.
 * Its schema is not published with it, so this knows the common settings only.
 */
export function misshapenSetting(settings: Settings): string | undefined {
  for (const [check, names] of SHAPES) {
    for (const name of names.split(' ')) {
      const value = name.split('.').reduce<unknown>((at, key) => (isObject(at) ? at[key] : undefined), settings);
      if (value !== undefined && !check(value)) return name;
    }
  }
  return undefined;
}
