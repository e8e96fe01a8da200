import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { randomHex } from '../crypto/digest.js';
import { isTrueToDigest } from '../state/claims.js';
import { type SignedCommand, signCommand } from '../state/commands.js';
import { type Link, pairedKeys, requireLink } from '../state/link.js';
import { Operators, type Signer } from '../state/operators.js';
import { isObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { askRelay } from './client.js';
import { ACK, type Ack, digestOfCommand, isSaidBy, misfit, type Ordered, REPORT, type Report } from './wire.js';

const RECHECK_MS = 500;
const DISTRUST = 'if its key has changed, run `devops control pair` again; otherwise do not rely on this relay';

/** A workstation, as its owner knows it. */
export interface Workstation {
  link: Link;
  persona: string;
  publicKey: string;
}

/** The one that is named, or else the only one. */
export function pairedWorkstation(named: string | undefined): Workstation {
  const operators = new Operators();
  const link = requireLink(operators);
  const keys = pairedKeys(operators);
  const names = [...keys.keys()];
  if (named === undefined && names.length > 1)
    throw new Problem('several workstations are paired', `choose with --persona: ${names.join(', ')}`);
  const persona = named ?? names[0] ?? '';
  const publicKey = keys.get(persona);
  if (publicKey) return { link, persona, publicKey };
  throw new Problem(
    `no workstation is paired${named === undefined ? '' : ` as ${named}`}`,
    'run the `devops control pair` line that `devops control connect --persona` printed there',
  );
}

export function newCommand(signer: Signer, persona: string, order: Ordered, minutes: number): SignedCommand {
  const created = new Date();
  return signCommand(signer, {
    id: randomUUID(),
    persona_id: persona,
    ...order,
    created_at: created.toISOString(),
    nonce: randomHex(16),
    expires_at: new Date(created.getTime() + minutes * 60_000).toISOString(),
  });
}

/** The workstation's answer to a command, or undefined if none comes in time. */
export async function awaitAck(to: Workstation, command: SignedCommand, waitMs: number): Promise<Ack | undefined> {
  for (const giveUp = Date.now() + waitMs; Date.now() < giveUp; await setTimeout(RECHECK_MS)) {
    const { ack } = await askRelay(to.link, `commands/${command.id}`);
    if (!isObject(ack)) continue;
    const isTrue = isSaidBy(to.publicKey, 'ack', to.persona, ack) && ack.command_digest === digestOfCommand(command);
    if (isTrue && !misfit(ACK, ack)) return ack as unknown as Ack;
    throw new Problem(`${to.persona} did not sign the relay's answer to this command`, DISTRUST);
  }
  return undefined;
}

export async function fetchReport({ link, persona, publicKey }: Workstation): Promise<Report> {
  const { report } = await askRelay(link, `reports/${persona}`);
  if (!isObject(report))
    throw new Problem(`the relay has no report from ${persona}`, 'start `devops control poll` there');
  if (!isSaidBy(publicKey, 'report', persona, report))
    throw new Problem(`${persona} did not sign the relay's report`, DISTRUST);
  const fault = misfit(REPORT, report);
  if (fault) throw new Problem(`in the report of ${persona}, ${fault}`, 'use one version of devops on both machines');
  const checked = report as unknown as Report;
  // An approval names a digest. Working it out from what is shown holds even if the workstation's key was stolen.
  const untrue = checked.claims.find((claim) => !isTrueToDigest(claim));
  if (!untrue) return checked;
  throw new Problem(
    `the call shown for ${untrue.id.slice(0, 10)} does not have that claim's digest`,
    `approve nothing from here, and look at ${persona} itself`,
  );
}
