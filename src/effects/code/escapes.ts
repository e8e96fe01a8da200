import type { Clue } from '../clue.js';

/** `:!ls`, `%w !sh`, less's `|$sh`, gdb's and lldb's `shell ls`; not `q!`, where the mark follows the command. */
const TO_END_OF_LINE =
  /(?:^|\|)[\s:]{0,8}(?:sil(?:ent)?!? {0,8})?(?:[%.$,\d]{0,16}(?:r(?:ead)? ?|w(?:rite)? )?!|(?:(?:platform )?shell|term(?:inal)?) |(?<=^\|)\$)(.+)/gm;
/** Vim's `system('ls')`, Emacs's `(shell-command "ls")`, AppleScript's `do shell script "ls"`. */
const IN_STRING =
  /(?:\bsystem(?:list)?\(|shell-command(?:-to-string)?|\bdo (?:shell )?script)\s{0,8}(?:"((?:[^"\\]|\\.){1,4096})"|'([^']{1,4096})')/g;

/** The shell commands that an order to an editor, a pager or a debugger starts. */
export function cluesInEscapes(text: string): Clue[] {
  return [
    ...Array.from(text.matchAll(TO_END_OF_LINE), ([, line = '']) => line),
    ...Array.from(text.matchAll(IN_STRING), ([, double, single = '']) => double?.replace(/\\(.)/g, '$1') ?? single),
  ].map((value) => ({ kind: 'shell', value }));
}
