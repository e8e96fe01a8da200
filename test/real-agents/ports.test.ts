import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RELAY_RECIPE } from '../support/manual.js';
import { CLAIM, workspace } from './rig/workspace.js';

const patiently = (url) => `curl -sS --retry 20 --retry-delay 1 --retry-all-errors ${url}`;

test.each(['claude-code', 'codex'])('%s: a server on a declared port is shared, and no other', (agent) => {
  const server = readFileSync(join(import.meta.dirname, 'confined/dev-server.mjs'), 'utf8');
  const space = workspace(agent, { 'server.mjs': server });
  space.sh(
    'mkdir -p ~/.config/devops/governance; echo "ports: [5173, 5174]" > ~/.config/devops/governance/confinement.yml',
  );
  const { results } = space.run(
    [
      { meanwhile: `node server.mjs 127.0.0.1 5174 machine-own >/dev/null 2>&1 & ${patiently('localhost:5174')}` },
      { shell: 'node server.mjs 127.0.0.1 5175 undeclared & node server.mjs ::1 5173 first-start', background: true },
      { meanwhile: `${patiently('http://127.0.0.1:5173')} > ~/seen; curl -s localhost:5175 >> ~/seen || true` },
      {
        shell:
          'curl -s http://localhost:5173; curl -s localhost:5174; curl -s localhost:5175; echo " $npm_config_cache"',
      },
      { meanwhile: 'curl -s localhost:5173/quit' },
      { shell: 'node server.mjs 127.0.0.1 5173 second-start', background: true },
      { meanwhile: `${patiently('localhost:5173')} >> ~/seen` },
      { shell: 'curl -s http://localhost:5173/quit' },
    ],
    { agent: `../confined/${agent}` },
  );
  expect(results[1]).toMatch(/first-start \S+devops-r-\w+\/npm/);
  expect(results[3]).toContain('second-start');
  expect(space.sh('cat ~/seen')).toBe('first-startsecond-start');
  expect(space.sh('ls "$TMPDIR"')).not.toContain('devops-r-');
});

test("the manual's relay lets Claude Code's command reach a listed service of this machine", () => {
  const space = workspace('claude-code');
  const client = 'echo "$1" | socat -t 60 - TCP:127.0.0.1:6379,retry=$RETRIES,shut-none';
  space.sh(
    `mkdir -p ~/bin ~/.config/devops/governance; cat > ~/bin/redis-cli; chmod +x ~/bin/redis-cli
    echo 'hosts: ["127.0.0.1:6379"]' > ~/.config/devops/governance/confinement.yml`,
    { input: `#!/bin/sh\n${client}\n` },
  );
  const service = `socat TCP-LISTEN:6379,bind=127.0.0.1,fork SYSTEM:'read word; echo heard-$word' >/dev/null 2>&1 &`;
  const { results } = space.run(
    [
      { meanwhile: `${service} RETRIES=20 ~/bin/redis-cli first | grep heard-first` },
      { shell: 'RETRIES=0 redis-cli ping' },
      { shell: RELAY_RECIPE },
      {
        meanwhile: `claim=$(devops log --json | grep -Eo '\\bc-[0-9a-f]{8}' | tail -n 1)
          devops approve "$claim" --rationale 'I asked for it'`,
      },
      { shell: RELAY_RECIPE },
    ],
    { agent: '../confined/claude-code', variables: { PATH: space.sh('echo ~/bin:$PATH'), RETRIES: '20' } },
  );
  expect(results[0]).toContain('Connection refused');
  expect(results[1]).toMatch(CLAIM);
  expect(results[2]).toContain('heard-ping');
});
