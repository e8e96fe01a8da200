import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { placeOf } from '../mcp/place.js';
import { type Address, checkedHeader, defaultName, type Server, serverName, serverUrl } from '../mcp/server.js';
import { label, visibleLine } from '../text/display.js';
import { explainError, Problem } from '../text/problem.js';
import { registerReview } from './mcp-review.js';
import * as scan from './mcp-scan.js';
import { innerCommandMeant } from './suggest.js';

const MAX_TIMEOUT_SECONDS = 7 * 24 * 60 * 60;

interface Options {
  name?: string;
  url?: string;
  header?: string[];
  headerEnv?: string[];
  bearerEnv?: string;
  project?: string;
  timeout?: number;
}

function variable(name: string): string {
  const value = process.env[name];
  if (value?.trim()) return value;
  // A slip may have put the secret itself here.
  const shown = /^[A-Z_][A-Z\d_]*$/.test(name) ? ` ${label(name)}` : '';
  throw new Problem(`the variable${shown} for a header is not set`, "set it in the server's entry in your client");
}

function headersOf({ header = [], headerEnv = [], bearerEnv }: Options): [string, string][] {
  const split = (text: string, mark: string): [string, string] => {
    const at = text.indexOf(mark);
    return [text.slice(0, Math.max(at, 0)).trim(), text.slice(at + 1)];
  };
  return [
    ...header.map((text) => checkedHeader(...split(text, ':'))),
    ...headerEnv.map((text) => split(text, '=')).map(([name, from]) => checkedHeader(name, variable(from))),
    ...(bearerEnv === undefined ? [] : [checkedHeader('Authorization', `Bearer ${variable(bearerEnv).trim()}`)]),
  ];
}

function serverOf([command, ...args]: string[], options: Options): Server {
  const { url, name } = options;
  const headers = headersOf(options);
  if (!command === (url === undefined))
    throw new Problem('name exactly one server', 'give its command after --, or its address with --url');
  if (command && headers.length > 0) throw new Problem('headers are only for --url', 'leave them out');
  const variables = [
    ...(options.headerEnv ?? []).map((text) => text.replace(/^[^=]*=/, '')),
    options.bearerEnv ?? [],
  ].flat();
  const address: Address = command
    ? { command, args }
    : { url: serverUrl(url ?? ''), headers: Object.fromEntries(headers), variables };
  return { ...address, name: serverName(name ?? defaultName(address)) };
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_TIMEOUT_SECONDS) return Number(text);
  throw new InvalidArgumentError(`Give a number of seconds, up to ${MAX_TIMEOUT_SECONDS}.`);
}

async function run(words: string[], options: Options, command: Command): Promise<void> {
  const server = serverOf(words, options);
  const [first = ''] = words;
  const meant = process.argv.includes('--') ? '' : innerCommandMeant(command, first);
  const isProgram =
    first.includes('/') || (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, first)));
  if (meant && !isProgram) command.error(`error: there is no program named '${visibleLine(first)}'${meant}`);
  const place = placeOf(process.cwd(), options.project);
  const { serve } = await import('../mcp/serve.js');
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop.abort());
  // The server is stopped first when the client has gone, and a log that is closed stops nothing.
  process.stdout.removeAllListeners('error').on('error', () => stop.abort());
  process.stderr.on('error', () => undefined);
  const problem = await serve(
    { server, place, timeoutSeconds: options.timeout, log: process.stderr },
    { input: process.stdin, output: process.stdout, stopped: stop.signal },
  );
  if (problem) console.error(`devops: ${visibleLine(explainError(problem))}`);
  process.exit(problem ? 2 : 0);
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function register(program: Command): void {
  const mcp = program
    .command('mcp')
    .summary('guard an MCP server, or review its tools')
    .description(
      'Stand between any MCP client and one server: check the tools that it offers and all that it returns, and stop risky calls. `devops init --mcp` sets this up for you.',
    )
    .enablePositionalOptions()
    .passThroughOptions()
    .usage('[options] -- SERVER [ARGUMENT...]\n       devops mcp [options] --url URL')
    .argument('[server...]', 'the command that starts a stdio server')
    .option('--name <name>', "the client's name for the server; default: from its command or host")
    .option('--url <url>', 'a Streamable HTTP server, in place of a command')
    .option('--header <header>', "'Name: value', sent with every request; may be repeated", collect)
    .option(
      '--header-env <name=variable>',
      'a header whose value is in a variable, and so not in the process list',
      collect,
    )
    .option('--bearer-env <variable>', "send 'Authorization: Bearer' with the token in this variable")
    .option('--project <path>', 'the project whose policy and state apply; default: the working folder')
    .option(
      '--timeout <seconds>',
      'how long an answer may take; default: 60 for a greeting or a list, else 3600',
      seconds,
    )
    .addHelpText(
      'after',
      '\nExamples:\n  devops mcp --name files -- npx -y @modelcontextprotocol/server-filesystem .\n  devops mcp --name tracker --url https://mcp.tracker.example/mcp --bearer-env TRACKER_TOKEN',
    )
    .action(run);
  scan.register(mcp, seconds);
  registerReview(mcp);
}
