import type { Clue } from '../clue.js';
import { spellsOwnCommand } from '../own-commands.js';
import { isCalled } from './calls.js';
import type { Call } from './value.js';

export const OUR_LIBRARY = /(?:^|\/)devops-guard(?:@[^/]*)?(?:\/dist\/index\.js)?\/?$/;
/** Importing the command line runs it, and the other files are no part of the library. */
export const OUR_PROGRAM = /(?:^|\/)devops-guard(?:@[^/]*)?\/(?:bin\/|dist\/(?!index\.js$|types\/))/;
/** The library's ways of speaking for the person. */
const ANSWERS = /^devops-guard\.createGuard\.(?:approve|clear|\p{Cc})/u;
const TYPES =
  /^(?:sendline|send_keys|sendkeys|typewrite|typeString|keyboard\.(?:type|write)|pyautogui\.write|stdin\.(?:write|end)|communicate|(?:spawn|Popen)\.(?:send|write)|pexpect\.run|fork)$/;

/** What a call does to the guard itself. A test of an application that embeds the library answers for its own guard. */
export function cluesOfOwnUse(call: Call, isTest: boolean): Clue[] {
  const isTyped =
    isCalled(call, TYPES) &&
    spellsOwnCommand(
      call.args
        .flatMap((arg) => arg.items ?? arg)
        .map(({ text }) => text)
        .join(' '),
    );
  return isTyped || (ANSWERS.test(call.path) && !isTest) ? [{ kind: 'tamper' }] : [];
}

/** Code that we could not follow is taken to run a command of ours that it spells out. */
export function withOwnCommands(clues: Clue[], text: string): Clue[] {
  const isUnread = clues.some(({ kind }) => kind === 'unresolved');
  return isUnread && spellsOwnCommand(text.replace(/^[ \t]*(?:#|\/\/).*/gm, ''))
    ? [...clues, { kind: 'tamper' }]
    : clues;
}
