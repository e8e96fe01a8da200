import { visibleLine } from '../text/display.js';
import { explainError, type Problem } from '../text/problem.js';

/** What to say about content. */
export interface Remarks {
  /** For the person. */
  notice?: string;
  /** For the model, where the content reaches it unsealed. */
  warning?: string;
  /** For both: what the proxy of `devops run` refused meanwhile. */
  refused?: string;
  /** The first thing that could not be read or recorded. The notice names it. */
  fault?: Problem;
}

export function aboutFault(fault: Problem | undefined): Remarks {
  return fault ? { fault, notice: `devops: ${visibleLine(explainError(fault))}` } : {};
}

export function joinRemarks(all: readonly Remarks[]): Remarks {
  const join = (key: 'notice' | 'warning'): string | undefined =>
    [...new Set(all.flatMap((remarks) => remarks[key]?.split('\n') ?? []))].join('\n') || undefined;
  return { notice: join('notice'), warning: join('warning'), fault: all.find(({ fault }) => fault)?.fault };
}
