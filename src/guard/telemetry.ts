import type { Ignored } from '../config/load.js';
import { exportVariables, ignoredTelemetry } from '../config/telemetry.js';
import { enqueue, queueOf, senderMarker } from '../telemetry/span-queue.js';
import { asText, parseObject } from '../text/json.js';
import { attempt, type Context } from './context.js';
import { timed } from './spans.js';

/** From here on the context's evaluations go to the collector, if there is one. */
export function exported<Opened extends Context>(context: Opened, agent?: string): Opened {
  const variables = exportVariables(context.config.settings);
  if (variables)
    context.observe = timed(({ attributes, ...span }) =>
      enqueue(context.store.user, variables, { ...span, attributes: { ...attributes, 'gen_ai.agent.name': agent } }),
    );
  return context;
}

/** Why spans that were asked for do not arrive. */
export function telemetryTrouble({ config, store }: Context): Ignored[] {
  const variables = exportVariables(config.settings);
  if (!variables) return ignoredTelemetry(config.settings);
  const { failure, ts } = parseObject(attempt({}, () => store.user.read(senderMarker(queueOf(variables))))) ?? {};
  const what = `a collector that took no spans at ${asText(ts)} (${asText(failure)})`;
  return failure
    ? [{ file: 'the OTEL_ variables', what, fix: 'check that it runs, and its endpoint and headers' }]
    : [];
}
