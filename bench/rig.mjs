// What the hook benchmarks share: a throwaway project and home, whole processes timed in rotation, and a table.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const PACKAGE = resolve(import.meta.dirname, '..');
const homes = [];

process.on('exit', () => {
  for (const { home, devops } of homes) {
    devops('resident', 'stop');
    rmSync(home, { recursive: true, force: true });
  }
});
process.on('SIGINT', () => process.exit(130));

/** Prose, commands and source code, as an agent reads them: this package's own manual and gate. */
export function text(bytes) {
  const read = (folder) =>
    readdirSync(join(PACKAGE, folder))
      .filter((name) => /^(?:commands|hooks|configuration)\.md$|\.ts$/.test(name))
      .map((name) => readFileSync(join(PACKAGE, folder, name), 'utf8').slice(0, 1500));
  const sample = [...read('docs'), ...read('src/state')].join('\n');
  return sample.repeat(Math.ceil(bytes / sample.length)).slice(0, bytes);
}

export function workplace() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'devops-bench-')));
  const cwd = join(home, 'project');
  // As many variables as a terminal has, since a warm hook sends them along.
  const usual = Array.from({ length: 40 }, (_, index) => [`USUAL_${index}`, `/usr/local/share/thing-${index}`]);
  const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...Object.fromEntries(usual) };
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{"scripts":{"test":"vitest run"}}');
  execFileSync('git', ['init', '-q'], { cwd, env });
  const devops = (...args) => spawnSync(join(PACKAGE, 'bin/devops'), args, { cwd, env, encoding: 'utf8' }).stdout;
  homes.push({ home, devops });

  const event = (session_id, command, more) =>
    JSON.stringify({ session_id, cwd, tool_name: 'Bash', tool_input: { command }, tool_use_id: 'call_1', ...more });
  const script = (hook) => join(PACKAGE, 'hooks/universal', hook, 'external-content-boundary.sh');
  const run = (program, args, input, more = {}) => ({ program, args, input, cwd, env: { ...env, ...more } });
  const preEvent = (session, command) => event(session, command, { hook_event_name: 'PreToolUse' });
  return {
    home,
    cwd,
    devops,
    run,
    preEvent,
    pre: (session, command, more) => run(script('pre-tool'), ['claude-code'], preEvent(session, command), more),
    post: (session, stdout, more) => ({
      ...run(
        script('post-tool'),
        ['claude-code'],
        event(session, 'cat notes.md', { hook_event_name: 'PostToolUse', tool_response: { stdout, stderr: '' } }),
        more,
      ),
      expected: /external-content/,
    }),
  };
}

/** One whole process, from spawn to exit, in milliseconds. A wrong answer would be no measurement. */
export function time({ program, args, expected = /^$/, ...options }) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { ...options, maxBuffer: 1 << 28 });
  const took = performance.now() - start;
  if (status !== 0 || !expected.test(stdout)) throw new Error(`${program} exited ${status}: ${stdout}${stderr}`);
  return took;
}

/** Runs every case once a round, in a new order each time. The first tenth of the rounds is not counted. */
export function interleave(cases, rounds) {
  const samples = Object.keys(cases).map((name) => ({ name, times: [] }));
  for (let round = -Math.ceil(rounds / 10); round < rounds; round++) {
    const order = samples.map((sample) => [Math.random(), sample]).sort(([a], [b]) => a - b);
    for (const [, { name, times }] of order) {
      const took = time(cases[name]);
      if (round >= 0) times.push(took);
    }
  }
  const at = (times, share) => Number(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1));
  const rows = samples.map(({ name, times }) => [name, { 'median ms': at(times, 0.5), 'p95 ms': at(times, 0.95) }]);
  console.log(`\n${rounds} rounds, Node ${process.version}, ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`);
  console.table(Object.fromEntries(rows));
  return Object.fromEntries(rows.map(([name, row]) => [name, row['median ms']]));
}

export function verdict(what, value, holds, target) {
  console.log(`${holds ? 'met   ' : 'MISSED'} ${what}: ${value.toFixed(2)} (target: ${target})`);
  if (!holds) process.exitCode = 1;
}
