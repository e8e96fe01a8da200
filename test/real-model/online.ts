import { Sandbox } from '../support/sandbox.js';

const NETWORK = /^(?:NODE_EXTRA_CA_CERTS|HF_ENDPOINT|(?:https?|no)_proxy|npm_config_(?:registry|cafile))$/i;

/** A sandbox that reaches npm and the hub as this machine does. */
export function onlineSandbox() {
  const box = new Sandbox();
  for (const [name, value] of Object.entries(process.env)) if (NETWORK.test(name)) box.env[name] = value;
  return box;
}
