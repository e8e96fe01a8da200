import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { PACKAGE } from './sandbox.js';

export const PATIENCE = { timeout: 30_000, interval: 50 };
export const CAN_MOUNT = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;

/** A second install, which a test may change. */
export function copyOfPackage(box) {
  const copy = join(box.base, 'package');
  for (const name of ['bin', 'cost-controls', 'dist', 'governance', 'hooks', 'model', 'package.json'])
    cpSync(join(PACKAGE, name), join(copy, name), { recursive: true });
  symlinkSync(join(PACKAGE, 'node_modules'), join(copy, 'node_modules'));
  return copy;
}

export function isRunning(pid) {
  // An orphan stays listed for as long as nothing reaps it.
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}

/** Lets the sandbox's hooks use and start a resident, which is stopped with the test. */
export function allowResident(box) {
  box.env.DEVOPS_RESIDENT = undefined;
  onTestFinished(() => void box.devops(['resident', 'stop']));
  return box;
}

export function startResident(box, ...args) {
  const started = allowResident(box).devops(['resident', 'start', '--json', ...args]);
  expect(started.stderr).toBe('');
  return JSON.parse(started.stdout).pid;
}

export function residentPid(box) {
  return JSON.parse(box.devops(['resident', 'status', '--json']).stdout).pid;
}

export function endpointOf(box) {
  const folder = join(box.userState, 'resident');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.endpoint')),
  );
  const text = readFileSync(file, 'utf8');
  const [, pid, port, hello, proof] = text.split(/\s/);
  return { file, text, pid: Number(pid), port: Number(port), hello, proof };
}

/** From now on the sandbox's hooks cannot run cold, so whatever they answer came from the resident. */
export function forbidCold(box) {
  const node = box.put('../no-node/node', '#!/bin/sh\nexit 99\n');
  chmodSync(node, 0o755);
  const run = box.run.bind(box);
  box.run = (file, args, options = {}) =>
    run(
      file,
      args,
      file.startsWith('hooks/')
        ? { ...options, env: { PATH: `${dirname(node)}:${box.env.PATH}`, ...options.env } }
        : options,
    );
  return box;
}

export function warm(box) {
  startResident(box);
  return forbidCold(box);
}
