import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseObject } from '../../text/json.js';
import { missingFolders, namesHooks, readExact, replaceFile } from '../files.js';
import type { Installer } from '../installer.js';
import type { Change, Plan } from '../plan.js';
import type { InstallRecord } from '../records.js';
import { managedWiring } from './agents.js';

/** Beside the settings and in nobody's home, since another administrator may be the one to uninstall. */
function recordFile(file: string): string {
  return join(dirname(file), '.devops-guard-record');
}

function recordOf(file: string): InstallRecord | undefined {
  const stored = parseObject(readExact(recordFile(file)));
  return stored?.version === 1 && namesHooks(file) ? (stored as unknown as InstallRecord) : undefined;
}

export function planManaged(installers: readonly Installer[], top = '/'): Plan {
  const plan: Plan = { changes: [], warnings: [] };
  for (const installer of installers) {
    const { file, edit } = managedWiring(installer, top) ?? {};
    if (!file || !edit) {
      plan.warnings.push(`${installer.title} has no system-wide hooks: each user must run \`devops init --user\`.`);
      continue;
    }
    const [before, known] = [readExact(file), recordOf(file)];
    const { text, notes } = edit.add(before, known?.notes ?? {});
    const record = { created: before === undefined, folders: missingFolders(file), ...known, notes };
    plan.changes.push({ file, purpose: `${installer.title} managed hooks`, installer, before, after: text, record });
  }
  return plan;
}

export function planUnmanaged(installers: readonly Installer[], top = '/'): Plan {
  const changes = installers.flatMap((installer): Change[] => {
    const { file, edit } = managedWiring(installer, top) ?? {};
    if (!file || !edit || !namesHooks(file)) return [];
    const [before = '', known] = [readExact(file), recordOf(file)];
    const text = edit.remove(before, known?.notes ?? {});
    const after = edit.isEmpty(text) && (known?.created ?? true) ? undefined : text;
    return [{ file, purpose: `${installer.title} managed hooks`, installer, before, after }];
  });
  return { changes, warnings: [] };
}

export function applyManaged({ changes }: Plan): void {
  // Every user's agent must be able to read what is made here, whatever root's own mask is.
  const mask = process.umask(0o022);
  try {
    for (const { file, before, after, record } of changes) {
      const made = record ? [] : (recordOf(file)?.folders ?? []);
      if (record) replaceFile(recordFile(file), `${JSON.stringify({ ...record, version: 1 })}\n`);
      if (after === undefined) rmSync(file);
      else if (after !== before) replaceFile(file, after);
      if (!record) rmSync(recordFile(file), { force: true });
      for (const folder of made) if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
  } finally {
    process.umask(mask);
  }
}
