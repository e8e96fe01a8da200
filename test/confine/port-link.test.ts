import { execFileSync } from 'node:child_process';
import { closeSync, constants } from 'node:fs';
import { connect } from 'node:http2';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ignore, linkOver, openPipe } from '../../src/confine/port-link.js';
import { Sandbox } from '../support/sandbox.js';

/** The hub's side of a link, with one open connection from a stand-in for a command's relay. */
async function linked() {
  const { home } = new Sandbox();
  const pipes = ['answered', 'asked', 'answers', 'asks'].map((name) => join(home, name));
  execFileSync('mkfifo', pipes);
  const theirs = pipes.map((pipe) => openPipe(pipe, constants.O_RDWR));
  const readable = new Socket({ fd: theirs[2], writable: false });
  const writable = new Socket({ fd: theirs[3], readable: false });
  const createConnection = () => Duplex.from({ readable, writable }).on('error', ignore);
  const relay = connect('http://link', { createConnection }).on('error', ignore);
  relay.request({ ':method': 'POST', verb: 'connect' }).on('error', ignore).resume();
  onTestFinished(() => {
    relay.destroy();
    for (const fd of theirs.slice(0, 2)) closeSync(fd);
  });
  const [onConnect, onClose] = [vi.fn(), vi.fn()];
  linkOver(
    [pipes[0], pipes[3]].map((pipe) => openPipe(pipe, constants.O_RDONLY)),
    [pipes[1], pipes[2]].map((pipe) => openPipe(pipe, constants.O_WRONLY)),
    { connect: onConnect },
    onClose,
  );
  await vi.waitFor(() => expect(onConnect).toHaveBeenCalled());
  return { connection: onConnect.mock.calls[0][1], onClose, die: () => writable.destroy() };
}

// The fault is an uncaught exception, which fails the run of these tests as it would end `devops run`.
test.each([0, 1, 2])('a command that dies %i turns before a connection is reset ends only its link', async (turns) => {
  const { connection, onClose, die } = await linked();
  await setImmediate();
  connection.write('x');
  die();
  for (let turn = 0; turn < turns; turn++) await setImmediate();
  connection.destroy();
  await vi.waitFor(() => expect(onClose).toHaveBeenCalledOnce());
});
