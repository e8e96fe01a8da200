/** Where hooks are wired: for one project, or for everything that this user runs. A team's are committed. */
export type Scope = { kind: 'project'; root: string; isTeam?: boolean } | { kind: 'user' };

/** One element of the list at `path` in a JSON settings file. */
export interface Entry {
  path: string[];
  value: unknown;
}

/** One file that `init` changes. */
export interface Wiring {
  file: string;
  edit: Edit;
  /** What `init` says that the change is for, if not hooks. */
  purpose?: string;
  /** What taking it out does, where `purpose` would say the opposite. */
  undoing?: string;
  isExecutable?: boolean;
  /** It gets a setting and no hook, so the installer's own `faults` checks it. */
  isSettingOnly?: boolean;
}

/** A reason that the person is not protected. Neither sentence ends in a full stop. */
export interface Fault {
  problem: string;
  fix: string;
}

export interface Situation {
  /** Where the agent would be started. */
  cwd: string;
  root: string;
  /** Where our hooks are wired; never empty. */
  scopes: Scope[];
  /** The agent itself has run a hook in this repository. */
  hasFired: boolean;
}

/** How to put one shell call to the wired pre-tool hook, as the agent would. */
export interface Probe {
  /** For `sh -c`, with the event as JSON on stdin. */
  command: string;
  event: object;
  isRefusal(answer: { status: number | undefined; stdout: string }): boolean;
}

/** All that `init`, `uninstall` and `doctor` need to know about one agent. */
export interface Installer {
  /** The value of `--agent`, and the argument of the hook scripts. */
  name: string;
  title: string;
  /** The agent was never run: we are tested on its documented format only. */
  isFromDocs?: boolean;
  /** It does not load a team's hooks everywhere in the project, so each person gets their own beside them. */
  needsOwnHooksToo?: boolean;
  /** The agent counts as found when one of these is on PATH, or one of its `traces` exists. */
  programs: readonly string[];
  traces(scope: Scope): string[];
  wiring(scope: Scope): Wiring[];
  /** Why the agent would not run hooks that are wired: missing trust, an off switch, the wrong folder. */
  faults(situation: Situation): Fault[];
  /** What is left to the person and is no fault, or cannot be checked from here, a sentence each. */
  steps?(situation: Situation): string[];
  /** What cannot be enforced in this agent, a sentence each. */
  limits: readonly string[];
  probe(scope: Scope, call: { session: string; cwd: string; command: string }): Probe;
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
