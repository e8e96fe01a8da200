import type { Config, Ignored } from '../config/load.js';
import { exportVariables, ignoredTelemetry } from '../config/telemetry.js';
import type { Store } from '../state/store.js';
import { asText, parseObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { enqueue, queueOf, senderMarker } from './span-queue.js';
import type { Observer } from './spans.js';
import { timed } from './spans.js';

interface Project {
  config: Config;
  store: Store;
}

/** Sends evaluations to the collector, if there is one. */
export function observerOf({ config, store }: Project, agent?: string): Observer | undefined {
  const variables = exportVariables(config.settings);
  return (
    variables &&
    timed(({ attributes, ...span }) =>
      enqueue(store.user, variables, { ...span, attributes: { ...attributes, 'gen_ai.agent.name': agent } }),
    )
  );
}

/** Why spans that were asked for do not arrive. */
export function telemetryTrouble({ config, store }: Project): Ignored[] {
  const variables = exportVariables(config.settings);
  if (!variables) return ignoredTelemetry(config.settings);
  const { failure, ts } = parseObject(tried(() => store.user.read(senderMarker(queueOf(variables)))).value) ?? {};
  const what = `a collector that did not take spans at ${asText(ts)} (${asText(failure)})`;
  return failure
    ? [{ file: 'the OTEL_ variables', what, fix: 'check that it runs, and its endpoint and headers' }]
    : [];
}
