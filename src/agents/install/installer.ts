/** Where hooks are wired: for one project, or for everything that this user runs. */
export type Scope = { kind: 'project'; root: string } | { kind: 'user' };

/** One element of the list at `path` in a JSON settings file. */
export interface Entry {
  path: string[];
  value: unknown;
}

/** All that `init` and `uninstall` need to know about one agent. */
export interface Installer {
  /** The value of `--agent`, and the argument of the hook scripts. */
  name: string;
  title: string;
  /** The agent counts as found when this program is on PATH or one of its `traces` exists. */
  program: string;
  traces(scope: Scope): string[];
  settingsFile(scope: Scope): string;
  entries(): Entry[];
  /** Whether a list element is a hook of ours, from this install or an older one. */
  isOurs(element: unknown): boolean;
  /** Why the hooks might not fire although `text` is in the settings file. */
  warnings(scope: Scope, text: string): string[];
  /** Runs just before the file becomes `text` (undefined: deleted), so that live sessions accept the change. */
  announce?(file: string, text: string | undefined): void;
}

/** What an edit cannot read back from its own result, and needs in order to be undone to the byte. */
export type Notes = Record<string, string>;

/** A reversible edit of one file's text. Undefined text is a file that does not exist. */
export interface Edit {
  add(text: string | undefined, notes: Notes): { text: string; notes: Notes };
  remove(text: string, notes: Notes): string;
  /** Whether nothing of the user's is in `text`. */
  isEmpty(text: string): boolean;
}
