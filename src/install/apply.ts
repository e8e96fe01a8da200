import { accessSync, chmodSync, constants, existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { visibleLine } from '../text/display.js';
import { fixFor, messageOf, Problem } from '../text/problem.js';
import { missingFolders, realLocation, replaceFile } from './files.js';
import type { Change, Plan } from './plan.js';
import { installs, wraps } from './records.js';

function checkWritable(file: string): void {
  const target = realLocation(file);
  try {
    accessSync(dirname(missingFolders(target).at(-1) ?? target), constants.W_OK);
    if (existsSync(target)) accessSync(target, constants.W_OK);
  } catch (error) {
    const cause = `${visibleLine(file)} cannot be written (${visibleLine(messageOf(error))})`;
    throw new Problem(cause, `${fixFor(error) ?? 'make it and its folder writable'}; nothing was changed`);
  }
}

function applyChange({
  file,
  before,
  after,
  record,
  installer,
  isExecutable,
  isWrapOnly,
  wraps: servers,
}: Change): void {
  // The record comes first: a live session checks the new file against it within a second.
  if (record) installs.write(file, record);
  else if (!isWrapOnly) installs.forget(file);
  const hasWraps = Object.keys(servers ?? {}).length > 0;
  if (servers && hasWraps) wraps.write(realLocation(file), { servers });
  if (after !== before) {
    installer?.announce?.(file, after);
    if (after === undefined) rmSync(file);
    else replaceFile(file, after);
  }
  if (servers && !hasWraps) wraps.forget(realLocation(file));
  if (isExecutable && (record || isWrapOnly)) chmodSync(file, 0o755);
}

export function applyPlan({ changes }: Plan): void {
  for (const { file, before, after, record, wraps: servers } of changes) {
    if (after !== before) checkWritable(file);
    if (record) checkWritable(installs.location(file));
    if (servers) checkWritable(wraps.location(realLocation(file)));
  }
  const made = changes.flatMap(({ file, record, isWrapOnly }) =>
    record || isWrapOnly ? [] : (installs.read(file)?.folders ?? []),
  );
  changes.forEach(applyChange);
  for (const folder of made.sort((a, b) => b.length - a.length)) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}
