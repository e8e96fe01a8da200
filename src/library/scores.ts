import { attributesOfResult, callersApi, withBaggage } from './tracing.js';

/** Runs `work` with the scores of a result of `scan`, `sanitize` or `inspect` in the OpenTelemetry baggage. */
export function withScores<Result>(result: { score: number }, work: () => Result): Result {
  const api = callersApi();
  const attributes = attributesOfResult.get(result) ?? { 'rebuff.confidence': result.score };
  return api ? api.context.with(withBaggage(api, attributes), work) : work();
}
