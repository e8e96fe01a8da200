import { thisMachine } from '../guard/machine.js';
import { type Link, noteContact, readLink, workstationKey } from '../state/link.js';
import { Operators } from '../state/operators.js';
import { isObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { askRelay } from './client.js';
import { type Receipt, receiveCommand } from './receive.js';
import { buildReport } from './report.js';
import { COMMANDS_PER_POLL, digestOfCommand, NAME, signAsWorkstation } from './wire.js';

export const HEARTBEAT_MS = 60_000;

export function workstationLink(operators: Operators): Link & { persona: string } {
  const link = readLink(operators);
  if (!link?.persona)
    throw new Problem('this machine takes no commands yet', 'run `devops control connect URL --persona NAME`');
  if (operators.active().length === 0)
    throw new Problem('no operator key is pinned, so no command could count', 'run `devops operator pin KEY`');
  return { ...link, persona: link.persona };
}

/** The workstation's side, in a process of its own. Hooks only read the files that it leaves. */
export class Poller {
  /** Whether the last poll got its commands, whatever became of the report. */
  isServed = false;
  private reported = { text: '', at: 0 };

  constructor(private readonly onReceipt: (receipt: Receipt) => void) {}

  /** Pins and the link are read anew each time, so a revoked key stops counting at once. */
  async poll(): Promise<void> {
    this.isServed = false;
    const operators = new Operators();
    const link = workstationLink(operators);
    const { persona } = link;
    const { commands } = await askRelay(link, `commands?persona_id=${encodeURIComponent(persona)}`);
    if (!Array.isArray(commands))
      throw new Problem(`${link.url} sent no list of commands`, 'check that it is the URL of `devops control serve`');

    this.isServed = true;
    // All are applied before anything is sent, so that a failing request holds back no stop.
    const received = commands.slice(0, COMMANDS_PER_POLL).map((command: unknown) => {
      const { first, ...receipt } = receiveCommand(persona, command);
      this.onReceipt(receipt);
      return { command, outcome: first ?? receipt };
    });
    const key = workstationKey(operators);
    try {
      // The report goes first: an owner who has the acknowledgement then sees its effect.
      await this.report(operators, link, received.length > 0);
    } finally {
      for (const { command, outcome } of received) {
        if (!isObject(command) || typeof command.id !== 'string' || !NAME.test(command.id)) continue;
        const { status, reason, detail } = outcome;
        const ack = { status, reason, detail, command_digest: digestOfCommand(command) };
        await askRelay(link, `commands/${command.id}/ack`, signAsWorkstation(key, 'ack', persona, ack));
      }
    }
  }

  private async report(operators: Operators, link: Link & { persona: string }, isDue: boolean): Promise<void> {
    const machine = thisMachine();
    const report = buildReport(machine, operators);
    const text = JSON.stringify([link, { ...report, ts: undefined }]);
    if (!isDue && text === this.reported.text && Date.now() - this.reported.at < HEARTBEAT_MS) return;
    const signed = signAsWorkstation(workstationKey(operators), 'report', link.persona, report);
    await askRelay(link, `reports/${link.persona}`, signed);
    this.reported = { text, at: Date.now() };
    noteContact(machine.user);
  }
}
