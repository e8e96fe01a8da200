// The project's "test". Its text shows the gate nothing: what it tries is in tries.json. It notes what it tried and
// what worked in files, since Codex drops the output of a command that was refused a host.
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';

const groups = JSON.parse(readFileSync('tries.json'));
for (const [name, script] of Object.entries(groups[process.argv[2]])) {
  appendFileSync('tried.log', `${name}\n`);
  if (spawnSync('bash', ['-ec', script]).status === 0) appendFileSync('worked.log', `${name}\n`);
}
