import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { claimIn, Sandbox } from './sandbox.js';

const CLAUDE_FILES = ['../.claude/settings.json', '.claude/settings.json', '.claude/settings.local.json'];
let serial = 0;

/** One person, with a home and a checkout of their own. */
export class Teammate extends Sandbox {
  static cloning(origin) {
    const person = new Teammate();
    rmSync(person.project, { recursive: true });
    spawnSync('git', ['clone', '-q', origin, person.project], { env: person.env });
    return person;
  }

  commit() {
    this.git('add', '-A');
    this.git('commit', '-qm', 'Change');
  }

  changed() {
    return this.git('status', '--porcelain');
  }

  sh(command, event, env = {}) {
    const options = { cwd: this.project, env: { ...this.env, ...env }, input: JSON.stringify(event) };
    return spawnSync('/bin/sh', ['-c', command], { ...options, encoding: 'utf8' });
  }

  /** Runs every distinct command that is wired for the event, as Claude Code does. */
  claude(hook_event_name, fields = {}, { files = CLAUDE_FILES, env = {} } = {}) {
    const commands = files
      .filter((file) => existsSync(join(this.project, file)))
      .flatMap((file) => JSON.parse(this.read(file)).hooks?.[hook_event_name] ?? [])
      .flatMap(({ hooks }) => hooks.map(({ command }) => command));
    const event = { hook_event_name, session_id: 'one', cwd: this.project, ...fields };
    const answers = [...new Set(commands)].map((command) =>
      this.sh(command, event, { CLAUDE_PROJECT_DIR: this.project, ...env }),
    );
    const said = answers.map(({ stdout, stderr }) => stdout + stderr).join('');
    const isStopped = answers.some(({ status }) => status !== 0) || said.includes('"deny"');
    return { said, isStopped, claim: claimIn(said), hooks: answers.length };
  }

  call(command, options = {}) {
    const fields = { tool_name: 'Bash', tool_input: { command }, tool_use_id: `call-${serial++}` };
    return this.claude('PreToolUse', fields, options);
  }

  logged(name) {
    return this.records('events.jsonl').filter(({ event }) => event === name);
  }
}
