// What is exported here must keep working in every later release.

export { BoundaryRejectedError } from './config/sources.js';
export type { Category, Finding, Match, Risk } from './detect/finding.js';
export { type Detection, type Pattern, type ScanOptions, scan } from './library/detection.js';
export { type Chunk, type KeyOptions, type SealOptions, seal, type Verification, verify } from './library/envelopes.js';
export { type FillOptions, fill } from './library/fill.js';
export {
  type Call,
  type CallDecision,
  type CallEffect,
  createGuard,
  type Guard,
  type GuardOptions,
  type GuardState,
  type InspectedOutput,
  type RestoreOptions,
  restoreGuard,
} from './library/guard.js';
export { type Sanitized, type SanitizeOptions, sanitize } from './library/sanitize.js';
export { withScores } from './library/scores.js';
