export const LEVELS = ['clean', 'tainted', 'flagged'] as const;
/** From the loosest to the strictest. */
export const MODES = ['audit', 'balanced', 'strict'] as const;
export const VERDICTS = ['pass', 'ask', 'hold', 'deny'] as const;

export type Level = (typeof LEVELS)[number];
export type Mode = (typeof MODES)[number];
export type Verdict = (typeof VERDICTS)[number];
