import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from './rig/workspace.js';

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
