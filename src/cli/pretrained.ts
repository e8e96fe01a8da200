import type { Config } from '../config/load.js';
import { COMMAND_WAIT_MS, consult, isInUse, type Judgements } from '../pretrained/consult.js';
import type { Judgement } from '../pretrained/helper.js';
import { visibleLine } from '../text/display.js';
import { withProgress } from './progress.js';

const told = new Set<string>();

/** A command keeps no log, so it says on stderr, once, what the model did not read. */
function tellShortfalls(judgements: Judgements): void {
  for (const judgement of judgements.values()) {
    const line =
      'error' in judgement
        ? `the pretrained model was not used, so the built-in score stands: ${judgement.error}.${judgement.fix ? ` Fix: ${judgement.fix}.` : ''}`
        : judgement.isPartial && 'the pretrained model read only part of some text. The rules read all of it.';
    if (!line || told.has(line)) continue;
    told.add(line);
    console.error(visibleLine(`devops: ${line}`));
  }
}

/** Asks the pretrained model, if one is in use. Only then are the texts gathered. */
export async function judged({ patterns }: Config, texts: () => readonly string[]): Promise<Judgements> {
  const all = new Map<string, Judgement>();
  const asked = isInUse(patterns) ? texts() : [];
  await withProgress(async (progress) => {
    for (const [index, text] of asked.entries()) {
      // With one text, the caller's own line says which it is.
      if (asked.length > 1) progress.show(`the pretrained model reads text ${index + 1} of ${asked.length}`);
      for (const [, judgement] of await consult([text], COMMAND_WAIT_MS)) all.set(text, judgement);
    }
  });
  tellShortfalls(all);
  return all;
}
