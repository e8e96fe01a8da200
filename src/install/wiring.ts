import { TEAM_LAUNCHER } from '../effects/team-files.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { isHookCommand } from './hook-command.js';
import type { Entry, Wiring } from './installer.js';
import { jsonEdit } from './json-edit.js';
import { isTeamCommand } from './team/command.js';

/** Our entries in a JSON file that also holds the user's own settings. `skeleton` is what a new or empty file starts as. */
export function inJsonFile(file: string, agent: string, entries: Entry[], skeleton?: object): Wiring {
  // A team's hooks take the place of a person's in the same file, and never the other way round.
  const forTeam = JSON.stringify(entries).includes(TEAM_LAUNCHER);
  const isOurs = (hook: unknown): boolean => {
    const command = (hook as { command?: unknown } | null)?.command;
    return isHookCommand(command, agent) || (forTeam && isTeamCommand(command));
  };
  const edit = jsonEdit({ entries: () => entries, isOurs }, visibleLine(file));
  if (!skeleton) return { file, edit };
  const start = `${JSON.stringify(skeleton, null, 2)}\n`;
  return {
    file,
    edit: {
      ...edit,
      add(text, notes) {
        if (text === undefined) return edit.add(start, notes);
        const isBare = text.trim() === '' || edit.isEmpty(text);
        return isBare ? edit.add(start, { ...notes, bare: text }) : edit.add(text, notes);
      },
      remove(text, notes) {
        const rest = edit.remove(text, notes);
        return rest === start ? (notes.bare ?? rest) : rest;
      },
      isEmpty: (text) => text === start || edit.isEmpty(text),
    },
  };
}

/** A file that is ours alone. Any version of it names the hook scripts, which is how it is told from someone else's. */
export function asOwnFile(file: string, text: string, isExecutable = false): Wiring {
  const isOurs = (present: string): boolean =>
    present.includes('/hooks/universal') || [text, present].every((each) => each.includes(TEAM_LAUNCHER));
  return {
    file,
    isExecutable,
    edit: {
      add(present) {
        // Git may have checked a team's file out with other line ends, which only a program minds.
        if (!isExecutable && present?.replaceAll('\r\n', '\n') === text) return { text: present, notes: {} };
        if (present === undefined || isOurs(present)) return { text, notes: {} };
        throw new Problem(
          `${visibleLine(file)} exists and is not ours`,
          'rename it, or leave that agent out with --agent; nothing was changed',
        );
      },
      remove: (present) => (isOurs(present) ? '' : present),
      isEmpty: (present) => present === '',
    },
  };
}
