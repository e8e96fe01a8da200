import type * as Api from '@opentelemetry/api';
import { type Described, type Observer, timed } from '../telemetry/spans.js';
import { traceEvaluation } from '../telemetry/trace-evaluation.js';

const SCORES = ['rebuff.confidence', 'lakera.score'];
/** Where every copy of the API keeps what a program has registered with it. */
const REGISTRY = Symbol.for('opentelemetry.js.api.1');

export const attributesOfResult: WeakMap<object, Described['attributes']> = new WeakMap();

/** A caller who does not use OpenTelemetry does not pay for loading it. */
export function callersApi(): typeof Api | undefined {
  return REGISTRY in globalThis ? require('@opentelemetry/api') : undefined;
}

export function withBaggage({ context, propagation }: typeof Api, attributes: Described['attributes']): Api.Context {
  let baggage = propagation.getActiveBaggage() ?? propagation.createBaggage();
  for (const name of SCORES) {
    const score = attributes[name];
    // A score that earlier content left there is not this content's.
    baggage = score === undefined ? baggage.removeEntry(name) : baggage.setEntry(name, { value: String(score) });
  }
  return propagation.setBaggage(context.active(), baggage);
}

/** Makes spans with the caller's own provider, under the caller's active span. */
export function callersObserver(): Observer | undefined {
  const api = callersApi();
  return (
    api &&
    timed((evaluation) => {
      const { attributes } = evaluation;
      const isScored = SCORES.some((name) => name in attributes);
      traceEvaluation(api, api.trace, evaluation, isScored ? withBaggage(api, attributes) : api.context.active());
    })
  );
}

/** For a result whose `score` may be Lakera's rather than ours. */
export function rememberScores<Result extends object>(result: Result, span: Described | undefined): Result {
  if (span) attributesOfResult.set(result, span.attributes);
  return result;
}
