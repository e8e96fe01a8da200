import { canonicalJson } from '../crypto/canonical.js';
import { digest } from '../crypto/digest.js';
import { mac } from '../crypto/mac.js';
import { asShown, type Effect, type ToolCall } from '../effects/effect.js';
import type { Exposure } from '../intent/exposure.js';
import { type Folder, now } from '../platform/folder.js';
import type { Level } from '../policy/verdict.js';
import { type JsonObject, mapStrings, parseObject } from '../text/json.js';
import { redact } from '../text/secrets.js';
import { addBlocker, removeBlocker } from './blockers.js';
import { claimKey } from './keys.js';
import { isSigned, signRecord } from './signed.js';
import type { Store } from './store.js';

const LABEL = 'devops/claim/v1';
export const CLAIM_ID = /^c-[0-9a-f]{8}$/;

/** Fields that a model words anew on a retry, and that change nothing about what a command does. */
const COSMETIC_BESIDE_COMMAND = ['description', 'timeout', 'timeout_ms', 'run_in_background', 'justification'];

/** A call as a person is shown it. The digest covers these fields, so what they see is what they approve. */
export interface ClaimedCall {
  id: string;
  digest: string;
  session: string;
  tool: string;
  cwd: string;
  /** Secrets are redacted. */
  input: JsonObject;
  /** Binds the effects, the scripts behind them and the redacted secrets too, without letting anyone guess at them. */
  input_mac: string;
}

/** Why a call was stopped, as it is stored. */
export interface StopRecord {
  verdict: 'ask' | 'hold';
  rule: string;
  level: Level;
  summary: string;
  effects: Effect[];
  /** What a yes for the session would cover. */
  scopes: string[];
  /** The rules that `--always` would add, and whether they cover all of the call. */
  always?: { rules: string[]; is_whole: boolean };
  blame?: Exposure;
}

export interface Claim extends ClaimedCall, StopRecord {
  first_seen: string;
  last_seen: string;
  count: number;
}

/** Names a call, once it is told what else a yes to it is bound to. */
export function callNamer(
  store: Store,
  session: string,
  call: ToolCall,
  isShell: boolean,
): (bound: readonly string[]) => ClaimedCall {
  const cosmetic = isShell ? COSMETIC_BESIDE_COMMAND : [];
  const essential = Object.fromEntries(Object.entries(call.input).filter(([name]) => !cosmetic.includes(name)));
  const [key, whole, input] = [claimKey(store), canonicalJson(essential), mapStrings(essential, redact) as JsonObject];
  return (bound) => {
    const input_mac = mac(key, 'devops/claim-input/v1', [digest('input', [whole, ...bound])]).toString('hex');
    const shown = { session, tool: call.name, cwd: call.cwd, input, input_mac };
    return { ...nameCall(shown), ...shown };
  };
}

function nameCall({
  session,
  tool,
  cwd,
  input,
  input_mac,
}: Omit<ClaimedCall, 'id' | 'digest'>): Pick<ClaimedCall, 'id' | 'digest'> {
  const callDigest = digest('devops/call/v1', [session, tool, cwd, canonicalJson(input), input_mac]);
  return { id: `c-${callDigest.slice(0, 8)}`, digest: callDigest };
}

/** Whether the call that is shown is the one that a yes would let through. Checking this takes no key. */
export function isTrueToDigest(call: ClaimedCall): boolean {
  const named = nameCall(call);
  return named.id === call.id && named.digest === call.digest;
}

export function readClaim(store: Store, id: string): Claim | undefined {
  const stored = parseObject(store.project.read(`claims/${id}.json`) ?? store.user.read(`claims/${id}.json`));
  if (stored?.id !== id || !isSigned(claimKey(store), LABEL, stored)) return undefined;
  const claim = stored as unknown as Claim;
  return isTrueToDigest(claim) ? claim : undefined;
}

/** The claims of a project, the oldest first. */
export function listClaims(store: Store): Claim[] {
  return [...new Set([...store.project.list('claims'), ...store.user.list('claims')])]
    .flatMap((name) => (name.endsWith('.json') && readClaim(store, name.slice(0, -'.json'.length))) || [])
    .sort((a, b) => a.first_seen.localeCompare(b.first_seen));
}

/** Records a stopped call. A repeat adds to the claim that is there. */
export function raiseClaim(store: Store, call: ClaimedCall, stop: StopRecord): Claim {
  const earlier = readClaim(store, call.id);
  const claim = {
    ...call,
    ...stop,
    first_seen: earlier?.first_seen ?? now(),
    last_seen: now(),
    count: (earlier?.count ?? 0) + 1,
  };
  const effects = mapStrings(asShown(stop.effects), redact);
  const text = signRecord(claimKey(store), LABEL, {
    ...claim,
    effects,
    scopes: stop.scopes.map(redact),
    root: store.root,
  });
  for (const copy of [store.user, store.project]) copy.replace(`claims/${claim.id}.json`, text);
  addBlocker(store, claim.id, `${claim.summary}. To allow it once: devops approve ${claim.id} --rationale "why"`);
  return claim;
}

export function closeClaim(store: Store, id: string): void {
  if (!store.user.stat(`claims/${id}.json`) && !store.project.stat(`claims/${id}.json`)) return;
  for (const copy of [store.user, store.project]) copy.remove(`claims/${id}.json`);
  removeBlocker(store, id);
}

/** The project that holds a claim, from the per-user index. */
export function rootOfClaim(user: Folder, id: string): string | undefined {
  const root = parseObject(user.read(`claims/${id}.json`))?.root;
  return typeof root === 'string' ? root : undefined;
}
