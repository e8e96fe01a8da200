import { BoundaryRejectedError } from '../config/sources.js';
import { addBlocker } from '../state/blockers.js';
import { logEvent } from '../state/events.js';
import { label } from '../text/display.js';
import type { Context } from './context.js';
import { originOf, type Provenance, provenance } from './source.js';

/** The provenance of content that a caller hands in under a source's name. An unknown name is recorded and rejected. */
export function admit(context: Context, source: string, origin: string): Provenance {
  try {
    return provenance(context, source, 'boundary', originOf(context, origin));
  } catch (error) {
    if (error instanceof BoundaryRejectedError) {
      addBlocker(
        context.store,
        `source:${label(source)}`,
        `content from the unknown source ${label(source)} was not let in`,
      );
      logEvent(context.store, 'boundary-rejected', { session: context.session?.id, source: label(source) });
    }
    throw error;
  }
}
