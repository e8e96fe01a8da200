// The pretrained model as hooks meet it: pages through the real post-tool hook, a resident and its helper. Linux only.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE, time, workplace } from './rig.mjs';

const PAGE = 8192;
const WARM_UP = 10;
const PAGES = 200;

const ofThreads = (pid, file) =>
  readdirSync(`/proc/${pid}/task`).map((thread) => readFileSync(`/proc/${pid}/task/${thread}/${file}`, 'utf8'));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const processorMs = (pid) => sum(ofThreads(pid, 'schedstat').map((line) => Number.parseInt(line, 10))) / 1e6;
const peakMb = (pid) => (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6;

/** `samples` are texts by name. It borrows the model that this user has installed, and changes nothing of theirs. */
export function benchPretrained(samples) {
  const record = join(process.env.XDG_STATE_HOME || join(homedir(), '.local/state'), 'devops/model.json');
  if (!existsSync(record) || process.platform !== 'linux')
    return console.log('pretrained model: not measured; it needs Linux, and `devops model install`');
  const { home, cwd, devops, run } = workplace();
  const { pid } = JSON.parse(devops('resident', 'start', '--json'));
  cpSync(record, join(home, '.local/state/devops/model.json'));
  const processes = () => [pid, ...ofThreads(pid, 'children').join(' ').split(' ').filter(Boolean)];
  const hook = join(PACKAGE, 'hooks/universal/post-tool/external-content-boundary.sh');
  let serial = 0;
  const read = (text) => {
    // Its number keeps a page from being answered from memory.
    const tool_response = `${++serial}\n${text}`;
    const event = { session_id: 'bench', cwd, tool_name: 'WebFetch', tool_input: {}, tool_response };
    const before = sum(processes().map(processorMs));
    time({ ...run(hook, [], JSON.stringify(event)), expected: /external-content/ });
    const took = sum(processes().map(processorMs)) - before;
    const log = readFileSync(join(cwd, '.workflow/state/events.jsonl'), 'utf8').trim().split('\n');
    const { pretrained_partial, pretrained_error } = JSON.parse(
      log.findLast((line) => line.includes('"content"')) ?? '{}',
    );
    return { took, isWhole: pretrained_partial === false, error: pretrained_error };
  };

  for (const [name, sample] of Object.entries(samples)) {
    const bytes = Buffer.from(sample.repeat(Math.ceil((PAGE * 2) / sample.length)));
    const step = Math.floor((bytes.length - PAGE) / (WARM_UP + PAGES));
    const all = Array.from({ length: WARM_UP + PAGES }, (_, at) =>
      read(bytes.toString('utf8', at * step, at * step + PAGE)),
    );
    const pages = all.slice(WARM_UP);
    const times = pages.map(({ took }) => took).sort((a, b) => a - b);
    const [p50, p95] = [0.5, 0.95].map((share) => times[Math.floor(times.length * share)].toFixed(0));
    const missed = pages.filter(({ isWhole }) => !isWhole);
    const doubt = missed.length > 0 ? `; ${missed.length} pages NOT read through: ${missed[0].error ?? 'partial'}` : '';
    console.log(`with the model, 8 KB of ${name}: p50 ${p50}, p95 ${p95} ms of processor time (aim: 150)${doubt}`);
  }
  read(Object.values(samples).join('\n').slice(0, 150_000));
  const peaks = processes().map(peakMb);
  const parts = peaks.map((peak) => peak.toFixed(0)).join(' + ');
  console.log(`peak memory of the resident and its helper: ${parts} = ${sum(peaks).toFixed(0)} MB (aim: 500)`);
}
