import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { now } from '../../platform/folder.js';
import { modelDir } from '../../platform/places.js';
import { codeOf, statOf } from '../../platform/read.js';
import { userFolder } from '../../state/store.js';
import { tried } from '../../text/outcome.js';
import { fixFor, Problem } from '../../text/problem.js';
import { ENCODER } from '../encoder.js';
import { type Trial, tryModel } from '../helper.js';
import { type Installed, RECORD, readRecord, recordPath, stampOf } from '../record.js';
import { type Choices, fetchModel } from './files.js';
import { folderSource } from './folder.js';
import { encoderSource, HUB_NAME, hubSource } from './hub.js';
import { installRuntime } from './runtime.js';
import type { Report, Source } from './source.js';

const DOWNLOADS = 'downloads';
const OUR_FOLDER = /^(?:files|runtime)-\w{6}$/;
/** The lock of an install that was killed lapses after this. */
const STALE_MS = 10_000;

const onRecord = (): Installed | undefined => tried(readRecord).value;
const foldersOf = (installed?: Installed): string[] =>
  installed ? [installed.model.folder, installed.runtime.folder] : [];
const discard = (path: string): void => rmSync(path, { recursive: true, force: true });

/** Removes all that the record does not name: what an install has replaced, and what one left when it failed. */
function sweep(home: string, earlier?: Installed): void {
  const kept = foldersOf(onRecord());
  for (const path of [...readdirSync(home).map((name) => join(home, name)), ...foldersOf(earlier)])
    if (OUR_FOLDER.test(basename(path)) && !kept.includes(path)) discard(path);
}

/** One install or removal at a time. A second one waits. */
async function alone<Result>(report: Report, work: (home: string) => Promise<Result>): Promise<Result> {
  const { lock }: typeof import('proper-lockfile') = require('proper-lockfile');
  const home = modelDir();
  let release: (() => Promise<void>) | undefined;
  while (!release) {
    try {
      mkdirSync(dirname(home), { recursive: true, mode: 0o700 });
      release = await lock(home, { realpath: false, stale: STALE_MS });
      mkdirSync(home, { recursive: true, mode: 0o700 });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED')
        throw new Problem(`${home} cannot be written (${codeOf(error)})`, fixFor(error) ?? 'make it a folder of yours');
      report('waiting for another `devops model` command');
      await setTimeout(200);
    }
  }
  const earlier = onRecord();
  try {
    return await work(home);
  } finally {
    if (statOf(home)) sweep(home, earlier);
    await release();
  }
}

/** `owner/name` is never taken for a folder, or a repository could put its own model in the way of one from the hub. */
function sourceNamed(typed: string, downloads: string, report: Report): Source | Promise<Source> {
  const [, name, revision] = HUB_NAME.exec(typed) ?? [];
  if (name === ENCODER.name && (revision ?? ENCODER.revision) === ENCODER.revision)
    return encoderSource(downloads, report);
  const isFolder = typed !== '' && statOf(resolve(typed))?.isDirectory();
  if (isFolder && name?.includes('/'))
    throw new Problem(
      `${typed} is both a folder here and a name on the hub`,
      `write ./${typed} for the folder, or ${name}@main for the hub`,
    );
  if (isFolder) return folderSource(resolve(typed), report);
  if (name) return hubSource(name, revision ?? 'main', downloads, report);
  if (statOf(resolve(typed))?.isFile())
    throw new Problem(
      `${typed} is a file`,
      'name the folder that holds config.json; --file chooses an .onnx file in it',
    );
  if (/^[./~]/.test(typed)) throw new Problem(`there is no folder ${resolve(typed)}`, 'check the path');
  throw new Problem(
    `"${typed}" is neither a folder nor a model's name`,
    'give OWNER/NAME, OWNER/NAME@REVISION or a folder',
  );
}

/** Everything is made in new folders and tried there. One rename of the record then switches over. */
export function installModel(
  typed: string | undefined,
  choices: Choices,
  report: Report,
): Promise<{ installed: Installed; trial: Trial }> {
  return alone(report, async (home) => {
    const downloads = join(home, DOWNLOADS);
    mkdirSync(downloads, { recursive: true });
    const source = await sourceNamed(typed ?? ENCODER.name, downloads, report);
    const installed: Installed = {
      v: 1,
      source: source.name,
      revision: source.revision,
      ...(await fetchModel(source, mkdtempSync(join(home, 'files-')), choices)),
      runtime: await installRuntime(home, onRecord()?.runtime, report),
      installed_at: now(),
    };
    report('trying the model');
    const trial = await tryModel(installed);
    if ('error' in trial) throw new Problem(`${source.name} cannot be used: ${trial.error}`, trial.fix ?? 'try again');
    userFolder().replace(RECORD, `${JSON.stringify(installed)}\n`);
    discard(downloads);
    return { installed, trial };
  });
}

/** Also what a failed install left. Undefined if no model was installed, and `source` is null if its record is damaged. */
export async function removeModel(report: Report): Promise<{ source: string | null } | undefined> {
  if (!stampOf(recordPath()) && !statOf(modelDir())) return undefined;
  return alone(report, async (home) => {
    const earlier = onRecord();
    const wasInstalled = stampOf(recordPath()) !== undefined;
    if (wasInstalled) userFolder().remove(RECORD);
    sweep(home, earlier);
    discard(home);
    return wasInstalled ? { source: earlier?.source ?? null } : undefined;
  });
}
