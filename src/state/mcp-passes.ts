import { canonicalJson } from '../crypto/canonical.js';
import { digest, randomHex } from '../crypto/digest.js';
import type { ToolCall } from '../effects/effect.js';
import { isMcpResourceTool, mcpServerOf } from '../effects/tools.js';
import { type Folder, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { hasGuardedServer } from './mcp-pins.js';
import type { Session } from './session.js';

// A hook's word to the MCP proxy that it has decided one call. Only this, and no session id, spares a call the proxy's gate.

const PASSES = 'mcp/passes';
/** Time for the person to answer the agent's own prompt. After it the proxy decides anew. */
const LASTS_MS = 10 * 60 * 1000;

export interface Pass {
  session: string;
  root: string;
  agent: string;
  call: Omit<ToolCall, 'input'>;
  /** The person may have said no, in which case the agent never makes the call. */
  asked: boolean;
}

/** Without the server's name, which some agents do not give, and the punctuation that others change. */
function keyOf({ name, input }: Pick<ToolCall, 'name' | 'input'>): string {
  const tool = name.replace(/^mcp__.+?__/, '').replace(/[^a-z\d]/gi, '');
  const fields = isMcpResourceTool(name) ? [canonicalJson(input.uri)] : [tool, canonicalJson(input)];
  return digest('devops/mcp-pass/v1', fields).slice(0, 32);
}

function isFresh(user: Folder, name: string): boolean {
  return Math.abs(Date.now() - (user.stat(`${PASSES}/${name}`)?.modified ?? 0)) < LASTS_MS;
}

/** A stop takes back whatever an earlier hook left for the same call. */
export function noteVerdict({ store, id }: Session, agent: string, call: ToolCall, verdict: string): void {
  const { user, root } = store;
  if (mcpServerOf(call.name, call.input) === undefined || !hasGuardedServer(user)) return;
  const key = keyOf(call);
  const mayRun = verdict === 'pass' || verdict === 'ask';
  const start = `${key}.${digest('session', [id]).slice(0, 16)}`;
  for (const name of user.list(PASSES))
    if ((!mayRun && name.startsWith(start)) || !isFresh(user, name)) user.remove(`${PASSES}/${name}`);
  const pass: Pass = {
    session: id,
    root,
    agent,
    call: { name: call.name, id: call.id, cwd: call.cwd },
    asked: verdict === 'ask',
  };
  if (mayRun) user.replace(`${PASSES}/${start}.${digest('call', [call.id ?? '']).slice(0, 16)}.json`, record(pass));
}

/** Spends the pass for this call that `rank` puts highest above 0. Of racing proxies, one gets it. */
export function takePass(
  user: Folder,
  call: Pick<ToolCall, 'name' | 'input'>,
  rank: (pass: Pass) => number,
): Pass | undefined {
  const names = user.list(PASSES);
  const key = names.length > 0 ? keyOf(call) : '';
  const found = names
    .filter((name) => name.startsWith(key) && name.endsWith('.json') && isFresh(user, name))
    .flatMap((name) => {
      const pass = parseObject(user.read(`${PASSES}/${name}`)) as Pass | undefined;
      const time = user.stat(`${PASSES}/${name}`)?.modified ?? 0;
      return pass?.call && rank(pass) > 0 ? { name, pass, time } : [];
    })
    .sort((a, b) => rank(b.pass) - rank(a.pass) || b.time - a.time);
  const taken = `${PASSES}/${randomHex(8)}.taken`;
  const won = found.find(({ name }) => !tried(() => user.rename(`${PASSES}/${name}`, taken)).fault);
  if (won) user.remove(taken);
  return won?.pass;
}
