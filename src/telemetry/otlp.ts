import { hostname } from 'node:os';
import * as api from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { AlwaysOnSampler, NoopSpanProcessor, type ReadableSpan, TracerProvider } from '@opentelemetry/sdk-trace';
import { protocolOf, type Variables } from '../config/telemetry.js';
import { packageVersion } from '../platform/places.js';
import type { QueuedSpan } from './span-queue.js';
import { SCOPE, traceEvaluation } from './trace-evaluation.js';

const exporter = protocolOf(process.env as Variables) === 'http/json' ? new JsonExporter() : new ProtobufExporter();
const resource = defaultResource()
  .merge(
    resourceFromAttributes({ 'service.name': SCOPE, 'service.version': packageVersion(), 'host.name': hostname() }),
  )
  .merge(detectResources({ detectors: [envDetector] }));

/** Sends one batch as this process's `OTEL_*` variables say. Gives the error, if there is one. */
export function exportSpans(queued: readonly QueuedSpan[]): Promise<Error | undefined> {
  const spans: ReadableSpan[] = [];
  let current: QueuedSpan;
  const provider = new TracerProvider({
    resource,
    // A parent that was not sampled must not hide a finding.
    sampler: new AlwaysOnSampler(),
    idGenerator: { generateTraceId: () => current.trace_id, generateSpanId: () => current.span_id },
    spanProcessors: [Object.assign(new NoopSpanProcessor(), { onEnd: (span: ReadableSpan) => spans.push(span) })],
  });
  const propagator = new W3CTraceContextPropagator();
  for (current of queued)
    traceEvaluation(api, provider, current, propagator.extract(api.ROOT_CONTEXT, current, api.defaultTextMapGetter));
  return new Promise((resolve) => exporter.export(spans, ({ error }) => resolve(error)));
}
