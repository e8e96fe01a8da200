import type { Command, Effect, ToolCall } from './effect.js';
import type { PathRules } from './path-rules.js';
import type { Programs } from './programs.js';
import type { ToolRow } from './tools.js';

export interface Search {
  since: number;
  isDeep: boolean;
  isWanted(path: string): boolean;
  /** Folders that need not be searched. */
  except?: readonly string[];
}

/** The view of the disk that the analysis is given, so that it does no I/O of its own. Paths are absolute. */
export interface Files {
  realPath(path: string): string;
  /** `unknown` where there is no disk to ask, as in a replay. */
  kind(path: string): 'file' | 'folder' | 'missing' | 'unknown';
  /** Undefined for a file that is missing, unreadable or too large. */
  read(path: string): string | undefined;
  /** Of a path that `read` gave nothing for: whether it is a file, and no binary one. */
  hidesText?(path: string): boolean;
  list(folder: string): string[];
  /** Milliseconds since 1970, or 0. */
  changedAt(path: string): number;
  /** The wanted files in a folder that changed since a time. Undefined where there is too much to search. */
  changedIn(folder: string, search: Search): string[] | undefined;
  /** `made`: all of it came to be since then. `moved`: something older was put in or at it since then. */
  originOf(path: string, since: number): 'made' | 'moved' | undefined;
  /** The top of the checkout that holds a path, and the git folder that it shares with its worktrees. */
  checkoutOf(path: string): { root: string; repository: string } | undefined;
  /** Whether git tracks the path or anything in it. */
  isTracked(path: string): GitAnswer;
  /** Whether git ignores the path. */
  isIgnored(path: string): GitAnswer;
  /** A file's text at HEAD. */
  committed(path: string): string | undefined;
}

/** Real paths. */
export interface Places {
  home: string;
  temp: readonly string[];
  /** The roots of the projects that the conversation works in. */
  workspaces: readonly string[];
  userState: string;
  userConfig: string;
  /** As named: most calls write nothing, and need not follow it. */
  systemConfig?: string;
  installed: string;
  /** The folder of the pretrained model and its runtime, as named. */
  model?: string;
  /** A variable of the agent's environment, as it was set. Some move an agent's settings. */
  variable(name: string): string | undefined;
}

/**
 * What each tab of one browser may be showing: hosts, paths of files, `BLANK` or `UNKNOWN`. A call is judged against
 * all of them, so a line that a page forges can add a question but never remove one.
 */
export type Pages = ReadonlyMap<string, readonly string[]>;

/** One version of the tables that say what calls do. */
export type Reading = Pick<World, 'tools' | 'programs' | 'paths'>;

export interface World {
  files: Files;
  places: Places;
  /** Files that changed after this time count as just written. */
  since: number;
  /** Where there is such a list, each command that is judged is added to it. */
  commands?: Command[];
  /** Likewise, each place that work would be moved to. */
  moves?: string[];
  /** Where earlier calls moved work that is still there. */
  movedEarlier?(): readonly string[];
  /** Milliseconds, for giving up on a large glob in time to ask. Without it, only steps are counted. */
  clock?(): number;
  /** Lower limits on the steps and the expanded text of a shell command. */
  limits?: { steps: number; chars: number };
  /** What a browser's tabs may be showing. Without it, no page is known. */
  pagesOf?(server: string): Pages;
  tools: readonly ToolRow[];
  /** The shipped rows for MCP servers, which are read only for a call that has no other row. */
  presets(): readonly ToolRow[];
  programs: Programs;
  paths: PathRules;
  /** Where there are any, a call has the effects that it has under each, in place of those under the tables above. */
  readings?: readonly Reading[];
  /** The system layer's tables, and which effects under those no later table may hide. */
  floor?: { tables: Reading; credentials?: PathRules; keeps(effect: Effect, call: ToolCall): boolean };
  /** Policy files, relative to a project's root and without their ending. */
  policyPaths: readonly string[];
}

/** Undefined without git or a repository. A git that was cut off leaves it `unanswered`, which counts as the worse answer. */
export type GitAnswer = boolean | 'unanswered' | undefined;
