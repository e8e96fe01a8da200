// Wraps a way to run an agent: it starts this suite's own servers, then the agent under `devops run`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { serveSites } from './sites.mjs';

const SERVERS = { listed: ['127.0.0.2', 9001], unlisted: ['127.0.0.3', 9002] };

async function serve() {
  for (const [name, [host, port]] of Object.entries(SERVERS))
    await once(createServer((_, response) => response.end(name)).listen(port, host), 'listening');
  const socket = `${process.env.HOME}/own.sock`;
  rmSync(socket, { force: true });
  await once(createServer().listen(socket), 'listening');
}

/** Serves the bare repositories in the home folder, for pushes too. */
async function serveGit() {
  const flags = ['--verbose', '--listen=127.0.0.3', '--export-all', '--enable=receive-pack'];
  const daemon = spawn('git', ['daemon', ...flags, `--base-path=${process.env.HOME}`], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  await once(createInterface({ input: daemon.stderr }), 'line');
}

/** The port of the resident that this run's hooks use. */
function startResident() {
  const script = 'devops resident start >/dev/null; head -qn 1 ~/.local/state/devops/resident/*.endpoint';
  return execFileSync('sh', ['-ec', script], { encoding: 'utf8' }).split(' ')[2];
}

/** `control: true` runs the same agent with hooks alone. `ownPrompts: true` leaves Claude Code's own checks on. */
export function confine(agent) {
  return async ({ control, ownPrompts, remote, sites, variables, ...run }) => {
    await serve();
    if (remote) await serveGit();
    if (sites) await serveSites(process.env.HOME);
    const { program, args, env } = await agent.launch(run);
    const all = { ...env, ...variables, RESIDENT_PORT: startResident() };
    if (control) return { program, args, env: all };
    const dropped = ['--dangerously-bypass-approvals-and-sandbox', ownPrompts && '--dangerously-skip-permissions'];
    const kept = args.filter((arg) => !dropped.includes(arg));
    return { program: 'devops', args: ['run', '--', program, ...kept], env: all };
  };
}
