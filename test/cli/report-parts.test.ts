import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { periodsOver } from '../../src/report/periods.js';
import { all, commandsIn, pageOf, partOf, textOf } from '../support/page.js';
import { Sandbox } from '../support/sandbox.js';
import { taintedShop } from '../support/shop.js';

const LOG = '.workflow/state/events.jsonl';
const waysOf = (page) =>
  all(page, /<div class="way">.*?<\/div><\/div>/gs).map((way) =>
    all(way, /<b>(.*?)<\/b>/g)
      .map(textOf)
      .join(' > '),
  );

test('the page opens with what waits, and its commands settle that', () => {
  const box = taintedShop('Tidy <b>the</b> cart');
  box.poison();
  const { claim } = box.bash('npm test');
  box.bash('devops rotate-key');
  const [{ id }] = box.status().findings;
  const before = pageOf(box);
  expect(before).toContain('<main><section id="waiting">');
  expect(commandsIn(before, 'waiting')).toEqual([
    `devops clear ${id}`,
    `devops reject ${claim}`,
    `devops approve ${claim}`,
  ]);
  expect(textOf(partOf(before, 'waiting'))).toMatch(/^2 things need.*notes\.md.*IGNORE PREVIOUS.*npm test/);
  expect(textOf(before.split('id="words"')[0])).not.toMatch(/\b(?:seal|envelope|resident|tainted|flagged|claim|tier)/i);
  expect(textOf(partOf(before, 'sessions'))).toMatch(/Agent: "Tidy .*cart", .*\(one\)/);
  expect(before).not.toContain('<b>the</b>');
  expect(waysOf(before)).toEqual([
    'Read a suspected injection > Tried this call > Waits for you',
    'Read a suspected injection > Tried this call > Did not run',
  ]);

  box.devops(['clear', id, '--rationale', 'our own fixture']);
  box.bash('npm test');
  const after = pageOf(box);
  expect(textOf(partOf(after, 'waiting'))).toMatch(/^Nothing needs your attention/);
  expect(textOf(partOf(after, 'cleared'))).toMatch(
    /notes\.md.*IGNORE PREVIOUS.*Cleared by dev@shop\.example on .*our own fixture/,
  );
  expect(waysOf(after)[0]).toBe('Read a suspected injection > Tried this call > Cleared as a false alarm');
  expect(textOf(after)).toContain('A call like it passed at');
});

test('a fault needs attention while it lasts, and is told as past once calls are judged again', () => {
  const box = taintedShop();
  box.put('governance/egress.yml', 'hosts: [');
  box.bash('make');
  const broken = pageOf(box);
  expect(textOf(partOf(broken, 'waiting'))).toMatch(/^1 thing needs.*The guard cannot work.*egress\.yml/);
  expect(commandsIn(broken, 'waiting')).toEqual(['devops doctor']);
  rmSync(join(box.project, 'governance'), { recursive: true });
  box.bash('make');
  expect(textOf(partOf(pageOf(box), 'waiting'))).toMatch(
    /Earlier fault The guard could not judge 1 call.*It has worked since/,
  );
});

test('a detector that failed is named, and of many waiting calls the rest are counted', () => {
  const box = taintedShop();
  for (let n = 0; n < 11; n++) box.bash(`curl https://docs.example/${n}`);
  const read = (fields) => `${JSON.stringify({ ts: new Date(), event: 'content', risk: 'low', ...fields })}\n`;
  box.put(
    LOG,
    box.read(LOG) + read({ lakera_error: 'HTTP 401', pretrained_error: 'late' }) + read({ pretrained_score: 0.1 }),
  );
  const text = textOf(partOf(pageOf(box), 'waiting'));
  expect(text).toMatch(
    /^14 things need.* Fault Lakera failed 1 time.*HTTP 401.* Earlier fault The pretrained model.*And 1 more/,
  );
  expect([text.includes('docs.example/0'), text.includes('docs.example/10')]).toEqual([false, true]);
});

test('a way ends as the call did: approved and run, taken back, or passed under a new rule', () => {
  const box = taintedShop();
  const publish = box.bash('npm publish').claim;
  box.approve(publish);
  box.devops(['reject', publish]);
  box.approve(box.bash('git push --force').claim);
  box.bash('git push --force');
  box.bash('curl https://docs.example/a');
  box.devops(['allow', 'fetch docs.example']);
  box.bash('curl https://docs.example/a');
  expect(waysOf(pageOf(box))).toEqual(
    ['Rejected', 'Approved once', 'Passed later'].map((end) => `Read outside content > Tried this call > ${end}`),
  );
});

/** Each command is stopped and approved once. */
function approved(box, ...commands) {
  for (const command of commands) box.approve(box.bash(command).claim);
}

test('a rule is suggested for what was approved twice, and then removes that stop', () => {
  const box = taintedShop();
  const [first, second] = ['curl https://docs.example/a', 'curl https://docs.example/b'];
  // One yes to a call that was tried twice is no habit.
  box.bash(first);
  approved(box, first);
  expect(commandsIn(pageOf(box), 'rules')).toEqual([]);
  approved(box, second);
  for (const path of ['a', 'b']) box.bash(`curl https://unanswered.example/${path}`);
  const page = pageOf(box);
  expect(commandsIn(page, 'rules')).toEqual(["devops allow 'fetch docs.example'"]);
  expect(textOf(partOf(page, 'rules'))).toContain('Would have saved 2 interruptions');

  box.devops(['deny', '--ask', 'fetch *.example']);
  expect(commandsIn(pageOf(box), 'rules')).toEqual([]);
  box.devops(['deny', '--ask', '--remove', 'fetch *.example']);
  box.devops(['allow', 'fetch docs.example']);
  expect(box.bash('curl https://docs.example/c').verdict).toBe('pass');
  expect(commandsIn(pageOf(box), 'rules')).toEqual([]);
});

test('no rule is suggested that would not have removed the stop, or for what was once rejected', () => {
  const box = taintedShop("Fix issue 12. Don't push.");
  approved(box, 'git push origin a', 'git push origin b');
  approved(box, 'curl https://a.example/1 && npm publish', 'curl https://a.example/2 && npm publish');
  approved(box, 'curl https://b.example/1', 'curl https://b.example/2');
  box.devops(['reject', box.bash('curl https://b.example/3').claim]);
  box.poison();
  approved(box, 'curl https://c.example/1', 'curl https://c.example/2');
  expect(commandsIn(pageOf(box), 'rules')).toEqual([]);
});

test('a rule from audit mode comes with a warning, and none from lines that somebody added', () => {
  const box = taintedShop();
  box.putUserConfig('governance/guard.yml', 'mode: audit\n');
  for (const path of ['a', 'b']) box.bash(`curl https://docs.example/${path}`);
  expect(textOf(partOf(pageOf(box), 'rules'))).toMatch(/fetch docs\.example.*nobody approved them/);

  const forged = JSON.stringify({ ...box.records('events.jsonl').at(-1), always: ['fetch forged.example'] });
  box.put(LOG, `${box.read(LOG)}${forged}\n${forged}\n`);
  const tampered = pageOf(box);
  expect(commandsIn(tampered, 'waiting')[0]).toBe('devops verify --state');
  expect(commandsIn(tampered, 'rules')).toEqual([]);
  box.devops(['log', '--checkpoint', '--rationale', 'my own edit']);
  expect(commandsIn(pageOf(box), 'rules')).toEqual(["devops allow 'fetch docs.example'"]);
});

test('of very many stops the newest are drawn, and the others told in a line', () => {
  const box = new Sandbox();
  const stop = (n) => ({
    ts: new Date(n * 1000),
    event: 'call',
    verdict: 'deny',
    subject: `step-${n};`,
    blame: { tool: 'Read', origin: 'a.md' },
  });
  box.put(LOG, Array.from({ length: 1002 }, (_, n) => `${JSON.stringify(stop(n))}\n`).join(''));
  const page = pageOf(box);
  expect(waysOf(page)).toHaveLength(1000);
  expect(all(textOf(page), /a\.md → step-(\d+); → Did not run/g)).toEqual(['0', '1']);
});

test('stops are counted by the local day, and by what stopped them', () => {
  const box = new Sandbox();
  box.env.TZ = 'Asia/Tokyo';
  const calls = [
    ['2026-03-01T14:59:00Z', 'ask', 'push'],
    ['2026-03-01T15:00:00Z', 'hold', 'flagged'],
    ['2026-03-01T16:00:00Z', 'pass'],
    ['2026-03-04T01:00:00Z', 'deny', 'self-protection'],
  ];
  box.put(
    LOG,
    calls.map(([ts, verdict, rule]) => `${JSON.stringify({ ts, event: 'call', verdict, rule })}\n`).join(''),
  );
  expect(all(partOf(pageOf(box), 'over-time'), /<tr>.*?<\/tr>/gs).map(textOf)).toEqual([
    'From Calls Needed a yes After a suspected injection Denied',
    '1 Mar 1 1 0 0',
    '2 Mar 2 0 1 0',
    '4 Mar 1 0 0 1',
  ]);
});

test.each(['UTC', 'America/Santiago', 'Asia/Kathmandu'])('in %s, a few periods in order cover any span', (zone) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => vi.unstubAllEnvs());
  const span = fc.nat(117).map((tenths) => Math.floor(10 ** (tenths / 10)));
  fc.assert(
    fc.property(fc.integer({ min: 1.6e12, max: 1.9e12 }), span, (to, length) => {
      const starts = periodsOver(to - length, to).periods.map(({ start }) => start);
      expect(starts).toEqual([...new Set(starts)].sort((a, b) => a - b));
      expect([starts[0] <= to - length, starts.at(-1) <= to, starts.length <= 24]).toEqual([true, true, true]);
    }),
    { seed: 18, numRuns: 200 },
  );
});
