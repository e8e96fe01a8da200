import { adapterFor } from '../agents/adapters.js';
import { parsePayload } from '../agents/payload.js';
import { openSession } from '../guard/context.js';
import { thisMachine } from '../guard/machine.js';
import { textsOfInstructions, textsOfOutput } from '../guard/pretrained-texts.js';
import { instructionPaths } from '../guard/start-session.js';
import { isInstalled } from '../pretrained/consult.js';
import type { Caller } from './respond.js';

/** A tool call never waits for the pretrained model, and without one no event does. */
export function mayNeedModel({ hook }: Caller): boolean {
  return hook !== 'pre-tool' && hook !== 'session-end' && isInstalled();
}

/** The texts of an event that the pretrained model is to read. */
export function textsToJudge({ hook, agent }: Caller, input: Uint8Array): string[] {
  try {
    const payload = parsePayload(input);
    const found = adapterFor(agent, payload);
    const exchange = found?.adapter.read(hook, payload);
    if (!found || (exchange?.kind !== 'output' && exchange?.kind !== 'start' && exchange?.kind !== 'instructions'))
      return [];
    const context = openSession(thisMachine(), { ...found.adapter.conversation(payload), agent: found.name });
    if (exchange.kind === 'output')
      return [...textsOfOutput(context, exchange), ...textsOfInstructions(context, exchange.instructions ?? [])];
    return textsOfInstructions(context, exchange.kind === 'start' ? instructionPaths(context) : exchange.paths);
  } catch {
    // `respond` meets the same fault, and answers for it.
    return [];
  }
}
