import { argumentsOf } from '../effects/arguments.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { isListed } from '../effects/hosts.js';
import { dataLikePartsOf } from '../intent/address-data.js';
import { Recall } from '../state/recall.js';
import { stringsIn } from '../text/json.js';
import type { SessionContext } from './context.js';

/** One download, perhaps cut short. Any other command, or `curl -w`, could print words of the model's own. */
const ONE_DOWNLOAD =
  /^\s*(?:curl|wget)(?! .*(?:\s-\w*w|--write))(?: [^\s;&|<>`$()'"]+| '[^']*'| "[^"`$\\]*"| 2>&1)+(?: *\| *(?:head|tail|jq \.)[\w -]*)?\s*$/;
const SEARCHED_CHARS = 1024 * 1024;

/** What a host itself sent is no news to it, so a later address may hold that. Output mixed with local data is not its own. */
export function noteHostsOwnWords(
  context: SessionContext,
  call: ToolCall,
  effects: readonly Effect[],
  text: string,
): void {
  const host = effects[0]?.target;
  if (!host || !effects.every(({ kind, target }) => kind === 'fetch' && target === host)) return;
  if (isListed(host, context.config.egress)) return;
  if (!argumentsOf(call.input, 'command').every((command) => ONE_DOWNLOAD.test(command))) return;
  const written = stringsIn(call.input).join('\n');
  const parts = dataLikePartsOf(text.slice(0, SEARCHED_CHARS)).filter((part) => !written.includes(part));
  new Recall(context.session).noteVerbatim(host, parts);
}
