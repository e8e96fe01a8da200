import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Ruling } from '../guard/ruling.js';
import { packageRoot } from '../platform/places.js';
import { shellWord } from '../text/shell-word.js';

/** A plugin puts no command on the person's PATH. Claude Code adds its `bin` for its own shell alone. */
export function withWayToAnswer(ruling: Ruling): Ruling {
  if (ruling.verdict !== 'hold' && ruling.verdict !== 'ask') return ruling;
  const own = join(packageRoot(), 'bin');
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => folder && join(folder) !== own);
  if (folders.some((folder) => existsSync(join(folder, 'devops')))) return ruling;
  const note = `In a terminal that has no devops command, type this in its place: ${shellWord(join(own, 'devops'))}`;
  return { ...ruling, reason: `${ruling.reason}\n${note}` };
}
