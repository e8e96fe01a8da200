import type { Command } from 'commander';
import type { Context } from '../guard/context.js';
import { proxyName } from '../install/mcp/entry.js';
import { configuredServers, type Server } from '../install/mcp/servers.js';
import { type Checked, checkOffer, nameOfTool, textsOfOffer } from '../mcp/check.js';
import { type Approach, approachTo } from '../mcp/configured.js';
import { serverName } from '../mcp/server.js';
import { type Offer, survey } from '../mcp/survey.js';
import type { Judgements } from '../pretrained/consult.js';
import { visibleLine } from '../text/display.js';
import { nearest } from '../text/nearest.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { redact, redactedStart } from '../text/secrets.js';
import { chosenAgents } from './chosen-agents.js';
import { sound, thisProject } from './input.js';
import { type ServerHealth, serverHealth, serverLine } from './mcp-health.js';
import { withheldFrom } from './mcp-withheld.js';
import { paint, printJson, quoted } from './output.js';
import { ask, untilQuit } from './person.js';
import { judged } from './pretrained.js';
import { withProgress, withProgressSync } from './progress.js';

const EXCERPT_CHARS = 300;
const EXCERPTS = 3;

interface Options {
  agent?: string[];
  yes?: boolean;
  json?: boolean;
  timeout?: number;
}

/** `skipped` is for a server that no consent would help with. */
interface Visit {
  status: 'scanned' | 'no-consent' | 'failed' | 'skipped';
  cause?: string;
  offer?: Offer;
}

interface Suspect {
  /** Null for the server's instructions. */
  tool: string | null;
  risk: string;
  score: number;
  categories: string[];
  excerpts: string[];
  orders_about: string[];
}

interface Report extends Omit<ServerHealth, 'withheld'>, Omit<Visit, 'offer'> {
  command?: string;
  has_instructions: boolean;
  tools: string[];
  suspect: Suspect[];
  withheld: { tool: string | null; reason: string }[];
}

const NO_CONSENT: Visit = { status: 'no-consent', cause: 'it needs your yes: run this in a terminal, or add --yes' };

async function visit(
  { name, place }: Server,
  { shown, address }: Approach,
  options: Options,
  position: string,
): Promise<Visit> {
  if (!options.yes && (options.json || !process.stdin.isTTY || !process.stdout.isTTY)) return NO_CONSENT;
  const card = `${paint.bold(visibleLine(name))}, in ${visibleLine(place.file)}:\n${quoted(shown)}`;
  if (options.yes) console.error(`Scanning ${card}`);
  else {
    console.log(card);
    if (!/^y(?:es)?$/i.test(await ask('Start or contact it, with your rights? [y/N] ')))
      return { ...NO_CONSENT, cause: 'you said no' };
  }
  try {
    const offer = await withProgress((progress) => {
      progress.showNow(`${position}: waiting for ${name} to list its tools`);
      return survey(address(), { timeoutSeconds: options.timeout });
    });
    return { status: 'scanned', offer };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { status: 'failed', cause: error.message };
  }
}

function suspectOf({ tool, text, finding: { risk, score, categories, spans }, isSuspect, orders }: Checked): Suspect[] {
  if (!isSuspect && orders.length === 0) return [];
  const excerpts = spans
    .slice(0, EXCERPTS)
    .map(({ start, end }) => redactedStart(text, Math.min(end - start, EXCERPT_CHARS), start));
  return [
    {
      tool: tool === undefined ? null : redact(tool),
      risk,
      score,
      categories,
      excerpts: [...new Set(excerpts)],
      orders_about: orders,
    },
  ];
}

function reportOn(
  server: Server,
  { offer, ...outcome }: Visit,
  all: readonly Visit[],
  context: Context,
  judgements: Judgements,
): Report {
  const others = all.flatMap((other) => (other.offer === offer ? [] : (other.offer?.tools ?? []))).map(nameOfTool);
  const checked = offer
    ? checkOffer(serverName(proxyName(server.name)), offer, context.config, { others, judgements })
    : [];
  return {
    ...serverHealth(server),
    ...outcome,
    has_instructions: Boolean(offer?.instructions),
    tools: (offer?.tools ?? []).map((tool) => redact(nameOfTool(tool))),
    suspect: checked.flatMap(suspectOf),
    withheld: withheldFrom(context, server, offer && checked).map(({ tool, reason }) => ({
      tool: tool === undefined ? null : redact(tool),
      reason,
    })),
  };
}

function suspectLines({ tool, risk, categories, excerpts, orders_about }: Suspect): string[] {
  const lead = `  ${paint.red('x')} ${tool === null ? 'its instructions' : visibleLine(tool)}:`;
  return [
    ...(risk === 'low'
      ? []
      : [`${lead} ${risk} risk (${categories.join(', ')})`, ...excerpts.map((text) => quoted(text))]),
    ...(orders_about.length > 0
      ? [`${lead} gives orders about another server's tools: ${visibleLine(orders_about.join(', '))}`]
      : []),
  ];
}

function reportLines({ withheld, ...report }: Report): string[] {
  const { status, cause = '', command, tools, suspect } = report;
  const kept = withheld.map(
    ({ tool, reason }) =>
      `  ${paint.red('x')} ${tool === null ? 'its instructions' : visibleLine(tool)}: withheld by the proxy (${reason}). Once the client has started it, see: devops mcp review`,
  );
  const head = [serverLine(report), ...(command ? [quoted(command)] : [])];
  if (status !== 'scanned') return [...head, `  Not scanned: ${visibleLine(cause)}`, ...kept];
  return [
    ...head,
    `  Tools (${tools.length})${tools.length > 0 ? `: ${visibleLine(tools.join(', '))}` : ''}`,
    ...(suspect.length + kept.length > 0
      ? [...suspect.flatMap(suspectLines), ...kept]
      : [`  ${paint.green('Nothing suspect was found')}`]),
  ];
}

async function scan(names: string[], options: Options): Promise<void> {
  const context = sound(thisProject());
  const { store } = context;
  const { servers: found, unread } = configuredServers(chosenAgents(options.agent).clients, store.root);
  const missing = names.find((name) => !found.some((server) => server.name === name));
  if (missing !== undefined) {
    const meant = nearest(
      missing,
      found.map(({ name }) => name),
    );
    throw new Problem(
      `no server is named "${visibleLine(missing)}"`,
      `${meant ? `did you mean ${visibleLine(meant)}? Or ` : ''}run \`devops doctor\` to see their names`,
    );
  }
  const servers = found.filter(({ name }) => names.length === 0 || names.includes(name));
  const rows = servers.map((server) => {
    const approach = approachTo(server, store.root);
    // The same entry in several clients is one server, and one question.
    return {
      server,
      approach,
      key: typeof approach === 'string' ? approach : JSON.stringify([approach.shown, tried(approach.address).value]),
    };
  });
  const visits = new Map<string, Visit>();
  await untilQuit(async () => {
    for (const [index, { server, approach, key }] of rows.entries()) {
      if (!visits.has(key))
        visits.set(
          key,
          typeof approach === 'string'
            ? { status: 'skipped', cause: approach }
            : await visit(server, approach, options, `server ${index + 1} of ${rows.length}`),
        );
    }
  });
  const judgements = await judged(context.config, () =>
    [...visits.values()].flatMap(({ offer }) => (offer ? textsOfOffer(offer) : [])),
  );
  const reports = withProgressSync((progress) =>
    rows.map(({ server, approach, key }, index) => {
      progress.show(`server ${index + 1} of ${rows.length}: scanning what ${server.name} offers`);
      return {
        ...reportOn(server, visits.get(key) ?? NO_CONSENT, [...visits.values()], context, judgements),
        command: typeof approach === 'string' ? undefined : approach.shown,
      };
    }),
  );
  const causes = unread.map(({ message }) => message);
  const isOpen = ({ status, suspect, withheld }: Report): boolean =>
    suspect.length + withheld.length > 0 || status === 'failed' || status === 'no-consent';
  if (causes.length > 0 || reports.some(isOpen)) process.exitCode = 1;
  if (options.json) return printJson({ servers: reports, unread: causes });
  const blocks = [
    ...reports.map((report) => reportLines(report).join('\n')),
    ...causes.map((cause) => `Not checked: ${visibleLine(cause)}`),
  ];
  console.log(blocks.join('\n\n') || 'No MCP server is configured here or in your user settings.');
}

export function register(mcp: Command, seconds: (text: string) => number): void {
  mcp
    .command('scan')
    .description('list what the configured servers offer; exit 1 if any of it is suspect or went unchecked')
    .argument('[name...]', 'only these servers')
    .option('--agent <name...>', 'only the servers of these clients')
    .option('--yes', 'start or contact each server without asking')
    .option('--timeout <seconds>', 'how long an answer may take; default: 60', seconds)
    .option('--json', 'print JSON; without --yes, no server is started')
    .addHelpText('after', '\nExample:\n  devops mcp scan')
    .action(scan);
}
