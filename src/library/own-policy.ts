import type { Config } from '../config/load.js';
import { permissions } from '../config/permissions.js';
import type { Layer, Section } from '../config/section.js';
import { tools } from '../config/tools.js';
import type { SessionContext } from '../guard/context.js';
import { MODES, type Mode } from '../policy/verdict.js';
import { messageOf } from '../text/problem.js';
import { parsed } from './options.js';

/** A caller's options count as the user's own files do. No `doctor` would report what is ignored, so that throws. */
export const CALLER: Layer = {
  kind: 'user',
  file: 'options',
  isTrusted: true,
  ignore(what, fix) {
    throw new RangeError(`${what} can never count; ${fix}`);
  },
  mayLoosen: () => true,
  isOwn: () => true,
};

/** Adds an option to a section's configured value. That is the same object until a file changes. */
function adder<File, Value>(section: Section<File, Value>, given: unknown, name: string): (base: Value) => Value {
  if (given === undefined) return (base) => base;
  const file = parsed(section.schema, given, name);
  let last: { base: Value; merged: Value } | undefined;
  return (base) => {
    try {
      if (!last || last.base !== base) last = { base, merged: section.merge(base, file, CALLER) };
      return last.merged;
    } catch (error) {
      throw new RangeError(`${name}: ${messageOf(error)}`);
    }
  };
}

/** Lays a caller's options over the configuration, also over the defaults that stand in for a broken file. */
export function ownPolicy(options: {
  mode?: Mode;
  tools?: unknown;
  permissions?: unknown;
}): (context: SessionContext) => SessionContext {
  const withTools = Array.isArray(options.tools)
    ? adder(tools, { tools: options.tools }, 'options')
    : adder(tools, options.tools, 'options.tools');
  const withPermissions = adder(permissions, options.permissions, 'options.permissions');
  return (context) => {
    const { settings, floor } = context.config;
    const wanted = options.mode ?? settings.mode;
    const mode = floor && MODES.indexOf(wanted) < MODES.indexOf(floor.mode) ? floor.mode : wanted;
    const own: Partial<Config> = {
      settings: { ...settings, mode },
      tools: withTools(context.config.tools),
      readings: context.config.readings.map((reading) => ({ ...reading, tools: withTools(reading.tools) })),
      permissions: withPermissions(context.config.permissions),
    };
    // Copying the other sections would load those that few calls need.
    const config: Config = Object.setPrototypeOf(own, context.config);
    return { ...context, config, world: { ...context.world, tools: config.tools, readings: config.readings } };
  };
}
