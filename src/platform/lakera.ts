import { isObject, parseObject } from '../text/json.js';
import { redact } from '../text/secrets.js';

const BUDGET_MS = 2000;
/** At three bytes a character, this stays under the service's limit of 1 MB. */
const MAX_CHARS = 250_000;

/** Lakera gives levels, not numbers. These scores are ours. */
const SCORES = new Map<unknown, number>([
  ['l1_confident', 0.95],
  ['l2_very_likely', 0.85],
  ['l3_likely', 0.7],
  ['l4_less_likely', 0.4],
  ['l5_unlikely', 0.1],
]);

/** An `error` means that nothing is known: it never stands for a clean result. */
export type Opinion = { score: number; isPartial: boolean } | { error: string };

export interface Lakera {
  url: string;
  token: string;
  /** Chooses the policy that Lakera applies. */
  project?: string;
  /** The least score for content that Lakera calls an attack. */
  block: number;
}

function scoreIn(reply: string, block: number): number | undefined {
  const { breakdown } = parseObject(reply) ?? {};
  // `flagged` covers other detectors too, and is always false in Detect mode.
  const attacks = (Array.isArray(breakdown) ? breakdown : [])
    .filter(isObject)
    .filter((item) => item.detector_type === 'prompt_attack' && typeof item.detected === 'boolean');
  const scores = attacks.map((item) => Math.max(SCORES.get(item.result) ?? 0, item.detected ? block : 0));
  return scores.length > 0 ? scores.reduce((a, b) => Math.max(a, b)) : undefined;
}

export async function askLakera({ url, token, project, block }: Lakera, text: string): Promise<Opinion> {
  const signal = AbortSignal.timeout(BUDGET_MS);
  // Redaction comes before the cut, which could leave half of a secret unrecognised.
  const content = redact(text.slice(0, MAX_CHARS + 8192))
    .slice(0, MAX_CHARS)
    .toWellFormed();
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ messages: [{ role: 'user', content }], breakdown: true, project_id: project }),
      redirect: 'error',
      signal,
    });
    const reply = await response.text();
    if (!response.ok) return { error: `HTTP status ${response.status}` };
    const score = scoreIn(reply, block);
    return score === undefined
      ? { error: 'the reply has no prompt_attack result' }
      : { score, isPartial: text.length > MAX_CHARS };
  } catch {
    // The error's own text may quote the token.
    return { error: signal.aborted ? `no answer within ${BUDGET_MS} ms` : 'the request failed' };
  }
}
