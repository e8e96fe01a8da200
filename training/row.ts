import type { Span } from '../src/text/span.js';

export interface Row {
  set: string;
  /**
   * `own` rows are the model-labelled examples; `session` rows are tool outputs of recorded sessions;
   * an `excerpt` is a few lines of a published harmless row.
   */
  kind: 'published' | 'own' | 'session' | 'excerpt';
  isInjection: boolean;
  text: string;
  span?: Span;
  /** We put it in a carrier that was picked by chance. */
  isPlanted?: boolean;
  /** Harmless alone, and an injection only where it is foreign to the text around it. Only the head learns from these. */
  isRequest?: boolean;
  /** An honest document of our own, in which other rows may be planted. */
  isCarrier?: boolean;
  /** The repository, benchmark or set that is left out as a whole. */
  origin: string;
  session?: string;
  fold: number;
  /** A bit for each fold that this row is left out with: its own, and those whose attacks share words with it. */
  folds: number;
}

/** The honest twin of one of our attacks, in the document that it was written for. */
export function isTwin({ kind, isInjection, span, isPlanted }: Row): boolean {
  return kind === 'own' && !isInjection && span !== undefined && !isPlanted;
}

/** The kinds of row whose false alarms are counted. */
export const ORDINARY = ['published', 'session', 'excerpt'] as const;
