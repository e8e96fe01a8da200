import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { Poller, workstationLink } from '../../control/poller.js';
import type { Receipt } from '../../control/receive.js';
import { readLink } from '../../state/link.js';
import { logControl } from '../../state/logs.js';
import { Operators } from '../../state/operators.js';
import { userFolder } from '../../state/store.js';
import { visibleLine } from '../../text/display.js';
import { tried } from '../../text/outcome.js';
import { explainError } from '../../text/problem.js';
import { printJson } from '../output.js';
import { between, subcommand, untilSignalled } from './options.js';

const LONGEST_RETRY_SECONDS = 30;

interface Options {
  once?: boolean;
  interval: number;
  json?: boolean;
}

function showReceipt({ command, kind, status, reason, detail }: Receipt): void {
  console.log(visibleLine(`${kind} ${command}: ${status}${reason ? ` (${reason})` : ''}: ${detail}`));
}

/** An outage is told when it begins and when it ends, not at each try. */
function noteChange(fault: string | undefined): void {
  console.error(`devops: ${fault ? `${visibleLine(fault)} Trying again.` : 'polling works again.'}`);
  tried(() => logControl(userFolder(), fault ? 'poll-failed' : 'poll-recovered', { detail: fault }));
}

async function poll({ once, interval, json }: Options): Promise<void> {
  const { url, persona } = workstationLink(new Operators());
  const poller = new Poller(json ? (receipt) => printJson(receipt, 0) : showReceipt);
  if (once) return poller.poll();
  const signal = untilSignalled();
  console.error(visibleLine(`Polling ${url} as ${persona}, every ${interval} s.`));
  let [fault, seconds]: [string | undefined, number] = [undefined, interval];
  // A damaged link may yet be mended. Only one that was removed ends the poller.
  while (!signal.aborted && tried(() => readLink(new Operators()) === undefined).value !== true) {
    const latest = await poller.poll().then(() => undefined, explainError);
    if (latest !== fault) noteChange(latest);
    fault = latest;
    seconds = poller.isServed ? interval : Math.max(interval, Math.min(seconds * 2, LONGEST_RETRY_SECONDS));
    await setTimeout(seconds * 1000, undefined, { signal }).catch(() => undefined);
  }
}

export function register(control: Command): void {
  subcommand(control, 'poll', 'on a workstation: fetch and apply commands, and report claims', 'poll --interval 5')
    .option('--interval <seconds>', 'the time between polls', between(1, 60), 2)
    .option('--once', 'poll one time, and exit')
    .action(poll);
}
