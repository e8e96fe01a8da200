import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE, Sandbox } from './sandbox.js';

export function capturedEvents(agent) {
  return readdirSync(join(PACKAGE, 'test/payloads', agent)).map((file) => file.replace(/\.json$/, ''));
}

/** A sandbox after `devops init`, in which captured events go to the command that was wired for them. */
export class WiredAgent extends Sandbox {
  constructor(
    readonly agent,
    readonly hooksFile,
    files = {},
  ) {
    super(files);
    this.devops(['init', '--agent', agent]);
  }

  /** Without the AGENTS.md that `init` writes, a session starts clean. */
  startingClean() {
    rmSync(join(this.project, 'AGENTS.md'));
    return this;
  }

  send(name, fields = {}, change = (text) => text) {
    const captured = readFileSync(join(PACKAGE, 'test/payloads', this.agent, `${name}.json`), 'utf8');
    const event = { ...JSON.parse(change(captured.replaceAll('/home/dev', this.home))), session_id: 'one', ...fields };
    const { command } = JSON.parse(this.read(this.hooksFile)).hooks[event.hook_event_name][0].hooks[0];
    const options = { cwd: this.project, env: this.env, input: JSON.stringify(event) };
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { ...options, encoding: 'utf8' });
    return { status, stdout, stderr, reply: stdout ? JSON.parse(stdout) : undefined };
  }

  /** Each fault that doctor finds, with its fix. It exits 1 exactly when there is one. */
  faults(options = {}) {
    const { status, stdout } = this.devops(['doctor', '--agent', this.agent, '--json'], options);
    const { faults } = JSON.parse(stdout).agents[0];
    if (status !== Math.min(faults.length, 1)) throw new Error(`doctor exited ${status}: ${stdout}`);
    return faults.map(({ problem, fix }) => `${problem}. Fix: ${fix}`);
  }
}
