// Whole hooks beside the fastest peer. Usage: node bench/hooks.mjs [ROUNDS]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleave, PACKAGE, text, time, verdict, workplace } from './rig.mjs';

const COMMAND = 'git status --short && npm test 2>&1 | tail -20';
const COLD = { DEVOPS_RESIDENT: 'off' };
const peer = join(PACKAGE, 'node_modules/cc-safety-net');
const peerProgram = join(peer, JSON.parse(readFileSync(join(peer, 'package.json'), 'utf8')).bin['cc-safety-net']);

const { devops, run, pre, post, preEvent } = workplace();
devops('resident', 'start');
time(post('one', 'A session that has read something is the usual one.'));
const medians = interleave(
  {
    'bash -c :': run('bash', ['-c', ':']),
    'node -e 0': run('node', ['-e', '0']),
    'cc-safety-net': run('node', [peerProgram, 'hook', '--coding-cli'], preEvent('one', COMMAND)),
    'warm, an event that we ignore': { ...pre('one', ''), input: '{"hook_event_name":"Notification"}' },
    'warm pre-tool': pre('one', COMMAND),
    'warm pre-tool, held': { ...pre('one', 'git push'), expected: /devops approve/ },
    'warm post-tool, 8 KB': post('one', text(8192)),
    'cold pre-tool': pre('one', COMMAND, COLD),
    'cold post-tool, 8 KB': post('one', text(8192), COLD),
  },
  Number(process.argv[2] ?? 200),
);
for (const [name, target] of Object.entries({
  'warm pre-tool': 12,
  'warm post-tool, 8 KB': 10,
  'cold pre-tool': 1.2,
})) {
  const ratio = medians['cc-safety-net'] / medians[name];
  verdict(`${name}, times as fast as cc-safety-net`, ratio, ratio >= target, `at least ${target}`);
}
