import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { PACKAGE } from './sandbox.js';

const PTY = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

/** Runs a program on a terminal of its own, with `devops` on the path. */
export function inTerminal(box, argv, env = {}) {
  const PATH = `${join(PACKAGE, 'bin')}:${box.env.PATH}`;
  const child = spawn('python3', ['-c', PTY, ...argv], {
    cwd: box.project,
    env: { ...box.env, PATH, TERM: 'xterm', NO_COLOR: '1', ...env },
  });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  let read = 0;
  const terminal = {
    screen: '',
    type: (keys) => child.stdin.write(keys),
    /** Waits for some text, and returns all that has come since the last wait. */
    async until(text) {
      await vi.waitFor(() => expect(terminal.screen.slice(read)).toContain(text), { timeout: 60_000 });
      const fresh = terminal.screen.slice(read, terminal.screen.indexOf(text, read) + text.length);
      read += fresh.length;
      return fresh.replaceAll('\r', '');
    },
    status: async () => (await closed)[0],
  };
  child.stdout.setEncoding('utf8').on('data', (text) => {
    terminal.screen += text;
  });
  return terminal;
}
