import type { PathRules } from './paths.js';
import type { ToolRow } from './tools.js';

/** The view of the disk that the analysis is given, so that it does no I/O of its own. */
export interface Files {
  realPath(path: string): string;
  exists(path: string): boolean;
  /** Undefined for a file that is missing, unreadable or too large. */
  read(path: string): string | undefined;
}

/** Real paths. */
export interface Places {
  home: string;
  /** The roots of the projects that the conversation works in. */
  workspaces: readonly string[];
  userState: string;
  userConfig: string;
  installed: string;
}

export interface World {
  files: Files;
  places: Places;
  tools: readonly ToolRow[];
  paths: PathRules;
  /** Policy files, relative to a project's root and without their ending. */
  policyPaths: readonly string[];
}
