import { type Config, defaultConfig } from '../config/load.js';

let defaults: Config | undefined;

/** The functions read no configuration of the user's or the repository's: a library's caller decides. */
export function shippedConfig(): Config {
  defaults ??= defaultConfig();
  return defaults;
}
