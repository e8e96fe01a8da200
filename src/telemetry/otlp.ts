import { hostname } from 'node:os';
import * as api from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { AlwaysOnSampler, NoopSpanProcessor, type ReadableSpan, TracerProvider } from '@opentelemetry/sdk-trace';
import { protocolOf, type Variables } from '../config/telemetry.js';
import { packageVersion } from '../platform/places.js';
import { parseObject } from '../text/json.js';
import type { QueuedSpan } from './span-queue.js';
import { SCOPE, traceEvaluation } from './trace-evaluation.js';

const exporter = protocolOf(process.env as Variables) === 'http/json' ? new JsonExporter() : new ProtobufExporter();
const resource = defaultResource()
  .merge(
    resourceFromAttributes({ 'service.name': SCOPE, 'service.version': packageVersion(), 'host.name': hostname() }),
  )
  .merge(detectResources({ detectors: [envDetector] }));

let rejected = 0;

/** The exporter calls a partial rejection a success, and tells only its logger. */
function noteWarning(message: string, detail?: unknown): void {
  if (/partial success/i.test(message)) rejected = Number(parseObject(String(detail))?.rejectedSpans) || 0;
}

const ignore = (): void => undefined;
api.diag.setLogger(
  { warn: noteWarning, error: ignore, info: ignore, debug: ignore, verbose: ignore },
  api.DiagLogLevel.WARN,
);

export interface Exported {
  error?: Error;
  /** How many spans the collector turned down in a batch that it took. */
  rejected: number;
}

/** Sends one batch as this process's `OTEL_*` variables say. */
export function exportSpans(queued: readonly QueuedSpan[]): Promise<Exported> {
  rejected = 0;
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
  return new Promise((resolve) => exporter.export(spans, ({ error }) => resolve({ error, rejected })));
}
