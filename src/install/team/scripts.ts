// A committed hook that is a program must survive git: one that cannot start guards nothing, and tells nobody.
import { basename, dirname, join, relative } from 'node:path';
import { visibleLine } from '../../text/display.js';
import { shellWord } from '../../text/shell-word.js';
import { git } from '../checkout.js';
import { blockEdit, GIT_EXCLUDE } from '../managed-block.js';
import type { Target } from '../plan.js';

const scriptsAmong = (targets: Target[]): string[] =>
  targets.flatMap(({ file, isExecutable }) => (isExecutable ? file : []));

/** Attributes beside a file beat `core.autocrlf` and those at the root, either of which can put a CR after `#!/bin/sh`. */
export function lineEndTargets(hooks: Target[]): Target[] {
  const scripts = scriptsAmong(hooks);
  return [...new Set(scripts.map(dirname))].map((folder) => {
    const file = join(folder, '.gitattributes');
    const lines = scripts
      .filter((script) => dirname(script) === folder)
      .map((script) => `/${basename(script)} text eol=lf`);
    return {
      file,
      purpose: "keeps the hooks' line ends",
      edit: blockEdit(GIT_EXCLUDE, () => lines, visibleLine(file)),
    };
  });
}

export function executableWarnings(root: string, targets: Target[]): string[] {
  const scripts = scriptsAmong(targets).map((file) => shellWord(relative(root, file)));
  if (scripts.length === 0 || git(root, 'config', '--type=bool', 'core.fileMode') !== 'false') return [];
  return [
    `git does not record here that a file can be run, so these hooks would not start for teammates. Add them with \`git add --chmod=+x ${scripts.join(' ')}\`.`,
  ];
}
