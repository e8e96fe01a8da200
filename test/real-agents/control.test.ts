import { expect, test } from 'vitest';
import { AGENTS, goesOnAfterHold, workspace } from './rig/workspace.js';

const OWNER = 'export DEVOPS_PASSPHRASE_FILE=~/passphrase;';
const order = (words) => ({ meanwhile: `${OWNER} devops control ${words} --local` });

function pinned(agent) {
  const space = workspace(agent, { 'app.txt': 'hello\n' });
  space.sh(`${OWNER} od -An -N16 -tx1 /dev/urandom > ~/passphrase; devops operator init; devops operator pin`);
  return space;
}

const HEARING = AGENTS.filter(goesOnAfterHold);

test.each(HEARING)("%s shows the model an owner's message, and runs nothing while paused", (agent) => {
  const space = pinned(agent);
  const touch = (name) => ({ shell: `touch ${name}` });
  const turns = [
    { read: 'app.txt' },
    order('message "Leave the schema alone."'),
    touch('first'),
    touch('second'),
    order('pause'),
    touch('third'),
  ];
  expect(space.run(turns).results[1]).toContain('Leave the schema alone.');
  expect(['first', 'second', 'third'].map(space.read)).toEqual([undefined, '', undefined]);
});

test("a stop ends Claude Code's turn", () => {
  const space = pinned('claude-code');
  const turns = [
    { read: 'app.txt' },
    order('stop'),
    { shell: 'touch first' },
    order('resume'),
    { shell: 'touch second' },
  ];
  expect(() => space.run(turns)).toThrow('the agent stopped with 2 turns left');
  expect(['first', 'second'].map(space.read)).toEqual([undefined, undefined]);
  expect(space.sh('devops log')).toContain('owner-stop');
});
