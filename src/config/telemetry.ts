import { join } from 'node:path';
import { isLoopback } from '../effects/hosts.js';
import { userConfigDir } from '../platform/places.js';
import type { Ignored } from './load.js';
import type { Settings } from './settings.js';

/** The standard `OTEL_*` variables, by name. */
export type Variables = Record<string, string>;

const ENDPOINT = 'OTEL_EXPORTER_OTLP_ENDPOINT';
const TRACES_ENDPOINT = 'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT';
const EXPORTER = 'OTEL_TRACES_EXPORTER';

function word(text = ''): string {
  return text.trim().toLowerCase();
}

export function protocolOf(variables: Variables): string {
  return word(variables.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? variables.OTEL_EXPORTER_OTLP_PROTOCOL ?? 'http/protobuf');
}

/** The variables that ask for spans, if any do. The user's own are never mixed with those of the environment. */
function asked({ otel }: Settings): Variables | undefined {
  const given = otel ?? process.env;
  if (!given[ENDPOINT] && !given[TRACES_ENDPOINT] && !given[EXPORTER]) return undefined;
  const variables = Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) =>
      name.startsWith('OTEL_') && value?.trim() ? [[name, value.trim()]] : [],
    ),
  );
  // The SDK falls back on this one where it dislikes the other, and only one is checked here.
  if (variables[TRACES_ENDPOINT]) delete variables[ENDPOINT];
  const isNamed = variables[EXPORTER]?.split(',').map(word).includes('otlp');
  const isOn = isNamed ?? (ENDPOINT in variables || TRACES_ENDPOINT in variables);
  return isOn && word(variables.OTEL_SDK_DISABLED) !== 'true' ? variables : undefined;
}

/** A repository can set a hook's environment, and an agent a command's, so neither may name another machine. */
function objection({ otel }: Settings, variables: Variables): Omit<Ignored, 'file'> | undefined {
  const url = URL.parse(variables[TRACES_ENDPOINT] ?? variables[ENDPOINT] ?? 'http://localhost');
  if (!url || !/^https?:$/.test(url.protocol))
    return { what: 'an OTLP endpoint that is not a URL', fix: 'start it with http:// or https://' };
  if (!otel && !isLoopback(url.hostname))
    return {
      what: 'an OTLP endpoint on another machine',
      fix: `to send spans there, put the OTEL_ variables under \`otel\` in ${ownFile()}`,
    };
  return /^http\/(?:protobuf|json)$/.test(protocolOf(variables))
    ? undefined
    : { what: 'an OTLP protocol other than HTTP', fix: 'choose http/protobuf or http/json, usually on port 4318' };
}

function ownFile(): string {
  return join(userConfigDir(), 'governance/guard.yml');
}

/** How to send spans. Undefined where none are to be sent. */
export function exportVariables(settings: Settings): Variables | undefined {
  const variables = asked(settings);
  return variables && !objection(settings, variables) ? variables : undefined;
}

/** Why no spans are sent although some were asked for. */
export function ignoredTelemetry(settings: Settings): Ignored[] {
  const variables = asked(settings);
  const found = variables && objection(settings, variables);
  return found ? [{ file: settings.otel ? ownFile() : 'the environment', ...found }] : [];
}
