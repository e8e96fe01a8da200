import type * as Api from '@opentelemetry/api';
import type { Evaluation } from './span-queue.js';

export const SCOPE = 'devops-guard';

/** Makes the span. The API is handed in, because the library loads it only if its caller has. */
export function traceEvaluation(
  api: typeof Api,
  provider: Api.TracerProvider,
  { name, start, end, attributes }: Evaluation,
  parent: Api.Context,
): void {
  const given = Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));
  const span = provider.getTracer(SCOPE).startSpan(name, { startTime: start, attributes: given }, parent);
  if (given['error.type']) span.setStatus({ code: api.SpanStatusCode.ERROR });
  span.end(end);
}
