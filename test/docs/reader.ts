import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { blocksIn, page, stepsIn } from '../support/manual.js';
import { PACKAGE } from '../support/sandbox.js';
import { inTerminal } from '../support/terminal.js';

const EXAMPLE_ID = /\b[cf]-1a2b3c4d\b/;

/** Someone who types a page's commands from top to bottom. A test names each by its start; the page supplies the rest. */
export class Reader {
  left: string[];

  constructor(readonly text: string) {
    this.left = stepsIn(text);
  }

  static of = (name) => new Reader(page(name));

  block(language) {
    return blocksIn(this.text, language)[0];
  }

  next(start) {
    const line = this.left.shift();
    expect(line?.slice(0, start.length)).toBe(start);
    return line;
  }

  /** `id` takes the place of the page's example. Gives all that was printed. */
  type(box, start, { id = '', status = 0 } = {}) {
    const line = this.next(start).replace(EXAMPLE_ID, id);
    const [, folder] = /^cd (.*)/.exec(line) ?? [];
    const [, variable] = /^(\w+)=/.exec(line) ?? [];
    const result = spawnSync('bash', ['-c', variable ? `${line}; printf %s "$${variable}"` : line], {
      cwd: box.project,
      env: { ...box.env, PATH: `${join(PACKAGE, 'bin')}:${box.env.PATH}` },
      encoding: 'utf8',
    });
    expect(result.status, `${line}\n${result.stdout}${result.stderr}`).toBe(status);
    if (folder) box.project = resolve(box.project, folder);
    if (variable) box.env[variable] = result.stdout;
    return result.stdout + result.stderr;
  }

  /** Types the command in a terminal, and answers its questions. Gives the screen. */
  async answer(box, start, dialogue) {
    const terminal = inTerminal(box, ['bash', '-c', this.next(start)]);
    for (const [question, answer] of Object.entries(dialogue)) {
      await terminal.until(question);
      terminal.type(`${answer}\r`);
    }
    expect(await terminal.status(), terminal.screen).toBe(0);
    return terminal.screen;
  }
}

/** Stand-ins for Claude Code, which runs `script`, and for its sandbox. test/real-agents/ has the real ones. */
export function standIns(box, script) {
  const programs = { claude: `if [ "$1" = --version ]; then echo 9.0.0; exit; fi\n${script}`, bwrap: '', socat: '' };
  for (const [name, text] of Object.entries(programs))
    chmodSync(box.put(join(box.home, 'bin', name), `#!/bin/sh\n${text}\n`), 0o755);
  box.env.PATH = `${join(box.home, 'bin')}:${box.env.PATH}`;
}

/** Commits `origin`, and has the git of `box` find it at `address`. */
export function host(box, origin, address) {
  origin.git('add', '-A');
  origin.git('commit', '-qm', 'Start');
  box.git('config', '--global', `url.file://${origin.project}.insteadOf`, address);
}
