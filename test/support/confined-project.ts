import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Sandbox } from './sandbox.js';

const NAMES = 'git sh bash env cat dirname readlink mkdir rm sleep head touch chmod'.split(' ');
const TOOLS = execFileSync('which', NAMES, { encoding: 'utf8' }).trim().split('\n');
const WIRED = [
  '.claude/settings.local.json',
  '.codex/hooks.json',
  '.codex/config.toml',
  'AGENTS.md',
  '.git/info/exclude',
];
/** What the real `init` wrote for each agent. None of it names the project. */
const written = new Map();

/** Answers the two calls with which `run` tries the hook, in place of two more starts of Node. */
const QUICK_PROBE = `case $XDG_STATE_HOME in */devops-doctor-*)
  case $(cat) in *rotate-key*) echo self-protection >&2; exit 2 ;; *) exit 0 ;; esac
esac`;

/** A wired project whose PATH has stand-ins for the agents, bubblewrap and socat. The real ones are in real-agents/. */
export class Project extends Sandbox {
  bin = join(this.home, 'bin');

  constructor(
    readonly agent = 'claude',
    files = {},
  ) {
    super({ 'sub/file': '', ...files });
    this.program('bwrap', '');
    this.program('socat', '');
    this.program('node', `${QUICK_PROBE}\nexec '${process.execPath}' "$@"`);
    this.agentDoes('touch "$HOME/started"');
    for (const [index, name] of NAMES.entries()) symlinkSync(TOOLS[index], join(this.bin, name));
    this.env.PATH = this.bin;
    this.wire(agent);
  }

  wire(agent) {
    if (!written.has(agent)) {
      const blank = new Sandbox();
      blank.devops(['init', '--agent', agent]);
      const names = WIRED.filter((name) => existsSync(join(blank.project, name)));
      written.set(agent, new Map(names.map((name) => [name, readFileSync(join(blank.project, name))])));
    }
    for (const [name, bytes] of written.get(agent)) this.put(name, bytes);
  }

  withRealProbe() {
    this.program('node', `exec '${process.execPath}' "$@"`);
    return this;
  }

  program(name, script) {
    chmodSync(this.put(join(this.bin, name), `#!/bin/sh\n${script}\n`), 0o755);
  }

  agentDoes(script, version = '9.0.0') {
    this.program(this.agent, `if [ "$1" = --version ]; then echo ${version}; exit; fi\n${script}`);
  }

  start(args = [], options = {}) {
    return this.devops(['run', '--', this.agent, ...args], options);
  }

  plan(args = [], options = {}) {
    const { stdout, stderr, status } = this.devops(['run', '--dry-run', '--', this.agent, ...args], options);
    expect(stdout, stderr).not.toBe('');
    return { ...JSON.parse(stdout), stderr, status };
  }

  sandbox(options = {}) {
    return this.plan([], options).settings.sandbox;
  }

  profile() {
    const { settings } = this.plan();
    return settings[`permissions.${settings.default_permissions}`];
  }

  refusal(args = []) {
    const { status, stderr } = this.start(args);
    expect([status, existsSync(join(this.home, 'started'))], stderr).toEqual([2, false]);
    return stderr;
  }
}
