import { AsyncLocalStorage } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { context, propagation, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { NoopSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createGuard, sanitize, scan, seal, verify, withScores } from '../../src/index.js';
import { PROBE } from '../support/sandbox.js';
import { shop, useHomeOf } from '../support/shop.js';

function baggageIn(active) {
  const entries = propagation.getBaggage(active)?.getAllEntries() ?? [];
  return Object.fromEntries(entries.map(([name, { value }]) => [name, value]));
}

/** Sets OpenTelemetry up as a calling program would. */
function traced() {
  const spans = [];
  const storage = new AsyncLocalStorage();
  const onStart = (span, parent) => spans.push(Object.assign(span, { baggage: baggageIn(parent) }));
  context.setGlobalContextManager({
    active: () => storage.getStore() ?? ROOT_CONTEXT,
    with: (active, work, self, ...args) => storage.run(active, () => work.apply(self, args)),
    disable() {},
  });
  trace.setGlobalTracerProvider(
    new TracerProvider({ spanProcessors: [Object.assign(new NoopSpanProcessor(), { onStart })] }),
  );
  onTestFinished(() => {
    trace.disable();
    context.disable();
  });
  return spans;
}

test('without OpenTelemetry, withScores only runs the work', () => {
  expect(withScores(scan(PROBE), () => 'done')).toBe('done');
});

test("each function makes a span under the caller's own", () => {
  const spans = traced();
  const { score } = trace.getTracer('caller').startActiveSpan('request', () => {
    verify(seal('Plain words.', { source: 'rag' }));
    sanitize('Hello');
    return scan(PROBE);
  });
  const [request, ...ours] = spans;
  expect(ours).toMatchObject([
    { name: 'devops.content', attributes: { 'external_content.source': 'rag' } },
    { name: 'devops.verify', attributes: { 'external_content.hmac_verified': true } },
    { name: 'devops.content', attributes: { 'external_content.source': 'stranger' } },
    { attributes: { 'rebuff.confidence': score }, baggage: { 'rebuff.confidence': String(score) } },
  ]);
  for (const span of ours) expect(span.parentSpanContext.spanId).toBe(request.spanContext().spanId);
});

test("both scores travel in the baggage, beside the caller's entries and in place of stale ones", async () => {
  const breakdown = [{ detector_type: 'prompt_attack', detected: true, result: 'l1_confident' }];
  const lakera = createServer((_, response) => response.end(JSON.stringify({ breakdown })));
  await new Promise((done) => lakera.listen(0, '127.0.0.1', done));
  onTestFinished(() => lakera.close().closeAllConnections());
  const box = shop();
  useHomeOf(box);
  vi.stubEnv('LAKERA_GUARD_TOKEN', randomBytes(8).toString('hex'));
  box.putUserConfig('governance/guard.yml', `lakera_url: http://127.0.0.1:${lakera.address().port}\n`);
  const spans = traced();

  const guard = createGuard({ cwd: box.project });
  const result = await guard.inspect({ name: 'web_fetch', input: { url: 'https://news.example' } }, 'Nice day');
  guard.check({ name: 'bash', input: { command: 'git push' } });
  const scores = { 'rebuff.confidence': String(spans[0].attributes['rebuff.confidence']), 'lakera.score': '0.95' };
  expect(spans).toMatchObject([{ baggage: scores }, { attributes: { 'devops.verdict': 'hold' } }]);
  expect(Number(scores['rebuff.confidence'])).toBeLessThan(result.score);

  const own = propagation.setBaggage(ROOT_CONTEXT, propagation.createBaggage({ tenant: { value: 'shop' } }));
  const active = () => baggageIn(context.active());
  const later = scan(PROBE);
  expect(context.with(own, () => withScores(result, () => [active(), withScores(later, active)]))).toEqual([
    { tenant: 'shop', ...scores },
    { tenant: 'shop', 'rebuff.confidence': String(later.score) },
  ]);
});
