import type { Config } from '../config/load.js';
import type { Fault } from '../install/installer.js';
import { isInUse } from '../pretrained/consult.js';
import { tryModel } from '../pretrained/helper.js';
import { type Installed, REINSTALL, readRecord } from '../pretrained/record.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { faultLines } from './health.js';
import { paint } from './output.js';
import { withProgress } from './progress.js';

export interface ModelFacts extends Pick<Installed, 'source' | 'revision' | 'kind' | 'max_tokens' | 'installed_at'> {
  labels: string[];
  folder: string;
  /** The SHA-256 of each file. */
  files: Record<string, string>;
}

export interface ModelHealth extends Partial<ModelFacts> {
  installed: boolean;
  /** Its files are as they were installed, and it has just run. */
  working: boolean;
  /** No `patterns.yml` that counts here switches it off. */
  enabled: boolean;
  fault?: Fault;
}

export function factsOf({ source, revision, kind, max_tokens, installed_at, labels, model }: Installed): ModelFacts {
  const { folder, files } = model;
  return { source, revision, kind, labels: labels?.names ?? [], max_tokens, installed_at, folder, files };
}

export async function modelHealth({ patterns }: Config): Promise<ModelHealth> {
  const { value: installed, fault } = tried(readRecord);
  if (!installed && !fault) return { installed: false, working: false, enabled: false };
  const trial = installed
    ? await withProgress((progress) => {
        progress.showNow('trying the pretrained model');
        return tryModel(installed);
      })
    : { error: fault?.message, fix: fault?.fix };
  return {
    installed: true,
    working: !('error' in trial),
    enabled: isInUse(patterns),
    ...(installed && factsOf(installed)),
    ...('error' in trial && { fault: { problem: `${trial.error}`, fix: trial.fix ?? REINSTALL } }),
  };
}

export function describeModel({ source, revision, kind, labels = [] }: Partial<ModelFacts>): string {
  const role = kind === 'encoder' ? 'an encoder, with our head' : `a classifier; an attack is ${labels.join(' or ')}`;
  return visibleLine(`${source}${revision ? `@${revision.slice(0, 12)}` : ''} (${role})`);
}

export function modelLines(health: ModelHealth): string[] {
  const title = paint.bold('Pretrained model');
  if (!health.installed) return [];
  if (health.fault)
    return [`${title}: ${paint.red('NOT working')}, so the built-in score stands`, ...faultLines(health.fault)];
  const state = health.enabled ? paint.green('working') : 'switched off by `disable` in patterns.yml';
  return [`${title}: ${state}`, `  ${describeModel(health)}`];
}
