import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { policyFiles } from '../../src/config/load.js';
import { isOnEgressList } from '../../src/effects/egress.js';
import { review, trust } from '../../src/guard/trust.js';
import { fileOf, inProcess } from '../support/policy.js';
import { Sandbox } from '../support/sandbox.js';

const EGRESS = fileOf('egress');

function accept({ box, open }) {
  const context = open();
  trust(context, review(context, policyFiles(box.project)));
}

function changed(name, before, now) {
  const rig = inProcess({ [fileOf(name)]: before });
  accept(rig);
  rig.box.put(fileOf(name), now);
  return rig;
}

const waiting = (rig) => rig.open().config.ignored.map(({ what }) => what);
const own = (list) => list.filter((item) => String(item).includes('example'));
const rules = ({ permissions }) => permissions.map(({ answer, rule }) => `${answer} ${rule.kind}`).sort();
const rule = (pattern, weight) =>
  `rules: [{id: own, category: instruction-override, pattern: ${pattern}, weight: ${weight}}]`;
const ownRules = ({ patterns }) =>
  patterns.filter(({ id }) => id === 'own').map((each) => `${each.pattern} ${each.weight}`);

// biome-ignore format: a table
test.each([
  ['egress', 'hosts: [a.example, b.example]', 'hosts: [c.example, a.example]', (c) => own(c.egress), ['a.example'], ['the host c.example']],
  ['egress', 'hosts: [a.example]', 'hosts: [docs.a.example/v1]', (c) => own(c.egress), ['docs.a.example/v1'], []],
  ['egress', 'hosts: [a.example/v1]', 'hosts: [a.example]', (c) => own(c.egress), ['a.example/v1'], ['the host a.example']],
  ['egress', 'hosts: [a.example]\nremove: [x.a.example]', 'hosts: [a.example]', (c) => own(c.egress), ['=a.example'], ['the host a.example']],
  ['permissions', 'allow: [deploy, merge]', 'allow: [publish, deploy]\ndeny: [push]', rules, ['allow deploy', 'deny push'], ['allow: publish']],
  ['permissions', 'deny: [push]', 'ask: [push]', rules, ['ask push', 'deny push'], ['dropping deny: push']],
  ['permissions', 'ask: [push]', 'deny: [push]', rules, ['deny push'], []],
  ['paths', 'scratch: [a.example, b.example]', 'scratch: [a.example, c.example]', (c) => own(c.paths.scratch), ['a.example'], ['scratch: c.example']],
  ['paths', 'lasting: [a.example]', 'lasting: [b.example]', (c) => own(c.paths.lasting), ['b.example', 'a.example'], ['dropping lasting: a.example']],
  ['thresholds', 'prompt_injection: {rebuff_block: 0.9, rebuff_warn: 0.8}', 'prompt_injection: {rebuff_block: 0.95, rebuff_warn: 0.7}', (c) => c.thresholds[3], { block: 0.9, warn: 0.7 }, ['a higher rebuff_block']],
  ['guard', 'approval_minutes: 90\nkeep_originals: true', 'approval_minutes: 120\nmode: strict', ({ settings: s }) => [s.mode, s.approvalMinutes, s.keepOriginals], ['strict', 90, false], ['a longer approval_minutes']],
  ['guard', 'mode: strict', 'mode: audit', (c) => c.settings.mode, 'strict', ['mode: audit']],
  ['confinement', 'hosts: [a.example]\nports: [3000, 4000]', 'hosts: [a.example, b.example]\nports: [3000]', ({ confinement: c }) => [own(c.hosts), c.ports], [['a.example'], [3000]], ['hosts: b.example']],
  ['external-content-sources', 'sources: [{name: wiki, trust_tier: 2}]', 'sources: [{name: wiki, trust_tier: 1}]', (c) => c.sources.tiers.get('wiki'), 2, ['tier 1 for wiki']],
  ['patterns', rule('alpha', 0.9), rule('alpha', 0.1), ownRules, ['alpha 0.9'], ['redefining the rule own']],
  ['patterns', rule('alpha', 0.5), rule('alpha', 0.9), ownRules, ['alpha 0.9'], []],
  ['patterns', rule('alpha', 0.5), rule('beta', 0.5), ownRules, ['beta 0.5', 'alpha 0.5'], ['redefining the rule own']],
  ['tool-schemas', 'schemas: {own: {required: [a]}}', '', (c) => c.toolSchemas.filter(([tool]) => tool === 'own').length, 1, ['dropping the earlier schema of own']],
])('%s: from %j to %j', (name, before, now, pick, counts, waits) => {
  const rig = changed(name, before, now);
  expect([pick(rig.open().config), waiting(rig)]).toEqual([counts, waits]);
  accept(rig);
  expect(waiting(rig)).toEqual([]);
});

const tools = (...rows) =>
  `tools:\n${rows.map(([names, does]) => `  - {names: [${names}], does: ${does}}\n`).join('')}`;

test('tool rows: those in both count, a withdrawn one stops at once, and a new one waits', () => {
  const rig = changed(
    'tools',
    tools(['mcp__x__a, mcp__x__b', 'remote-read']),
    tools(['mcp__x__a, mcp__x__c', 'remote-read']),
  );
  expect(['a', 'b', 'c'].map((name) => rig.verdict(`mcp__x__${name}`, {}))).toEqual(['pass', 'ask', 'ask']);
  expect(waiting(rig)).toEqual(['what mcp__x__c does']);
});

const [WIDE, NARROW] = [
  ['mcp__x__*', 'remote-read'],
  ['mcp__x__a', 'deploy'],
];
test.each([
  [
    [WIDE, NARROW],
    [NARROW, WIDE],
  ],
  [
    [NARROW, WIDE],
    [WIDE, NARROW],
  ],
  [[WIDE, NARROW], [WIDE]],
  [
    [WIDE, NARROW],
    [WIDE, ['mcp__x__a', 'publish']],
  ],
])('a wide row never comes to cover what either version asks about: %#', (before, now) => {
  const rig = changed('tools', tools(...before), tools(...now));
  expect(['a', 'b'].map((name) => rig.verdict(`mcp__x__${name}`, {}))).toEqual(['ask', 'pass']);
});

test('program rows count by the subcommand', () => {
  const row = (commands) => `programs: {shipit: {does: deploy, commands: {${commands}}}}`;
  const rig = changed('programs', row('a: nothing, b: nothing'), row('a: nothing, c: nothing'));
  expect(['a', 'b', 'c'].map((word) => rig.verdict('Bash', { command: `shipit ${word}` }))).toEqual([
    'pass',
    'ask',
    'ask',
  ]);
  expect(waiting(rig)).toEqual(['shipit commands c does: nothing']);
});

test('for any two lists of hosts, an address is open only if both open it, and always if both list its entry', () => {
  const entries = [
    'a.example',
    '=a.example',
    'x.a.example',
    'a.example:8443',
    'a.example/v1',
    'a.example/v1/b',
    'b.example',
  ];
  const urls = [
    'a.example/',
    'x.a.example/',
    'y.a.example/v1',
    'a.example:8443/',
    'a.example/v1/b',
    'a.example/v10',
    'b.example/',
  ];
  let seed = 7;
  const next = () => {
    seed = (seed * 48271) % 2147483647;
    return seed % 100;
  };
  const some = (share) => entries.filter(() => next() < share);
  const rig = inProcess();
  const opens = (list) => urls.map((url) => isOnEgressList(url.replace(/[:/].*/, ''), `https://${url}`, list));
  accept(rig);
  for (let round = 0; round < 60; round++) {
    const before = rig.open().config.egress;
    rig.box.put(EGRESS, JSON.stringify({ hosts: some(50), remove: some(10) }));
    const meanwhile = opens(rig.open().config.egress);
    accept(rig);
    const now = rig.open().config.egress;
    const [old, fresh, shared] = [before, now, now.filter((entry) => before.includes(entry))].map(opens);
    expect(meanwhile).toEqual(meanwhile.map((isOpen, at) => shared[at] || (isOpen && old[at] && fresh[at])));
  }
});

test('a moved file keeps counting, and a deleted one keeps only its restrictions', () => {
  const rig = inProcess({ [EGRESS]: 'hosts: [a.example]', [fileOf('permissions')]: 'allow: [merge]\ndeny: [push]' });
  accept(rig);
  rmSync(join(rig.box.project, 'governance'), { recursive: true });
  rig.box.put('governance/egress.d/team.yaml', 'hosts: [a.example]');
  const { config } = rig.open();
  expect([own(config.egress), rules(config), waiting(rig)]).toEqual([
    ['a.example'],
    ['deny push'],
    ['dropping deny: push'],
  ]);
});

test('a rule that outlives its line says where it comes from, and one still in the file does not', () => {
  const rig = changed('permissions', 'deny: [push, publish]', 'deny: [publish]');
  const said = (command) => JSON.stringify(rig.ruling('Bash', { command }));
  const explained = /last trusted version.*`devops trust` drops it/;
  expect(said('git push origin main')).toMatch(explained);
  expect(said('npm publish')).toContain('in governance/permissions.yml');
  expect(rig.open().config.ignored[0].fix).toMatch(explained);
});

test.each([
  [fileOf('permissions'), 'deny: ['],
  [fileOf('guard'), 'slip: 1'],
  ['governance/permissions.yaml', ''],
])('a fault in %s lifts no trusted restriction', (file, text) => {
  const rig = inProcess({ [fileOf('permissions')]: 'deny: [read payroll/*]' });
  accept(rig);
  rig.box.put(file, text);
  expect(rig.open().fault).toBeDefined();
  expect(['payroll/a.csv', file].map((file_path) => rig.verdict('Read', { file_path }))).toEqual(['deny', 'pass']);
});

test('a kept text that was edited vouches for nothing', () => {
  const rig = changed('egress', 'hosts: [a.example]', 'hosts: [b.example]');
  const folder = join(rig.box.userState, 'trust');
  const kept = readdirSync(folder, { recursive: true }).find((name) => name.includes('/'));
  writeFileSync(join(folder, kept), JSON.stringify({ v: 1, base64: btoa('hosts: [b.example]') }));
  expect(own(rig.open().config.egress)).toEqual([]);
});

test('a released pin holds while its file is unchanged, and then needs one full review', () => {
  const stored = readFileSync(join(import.meta.dirname, '../formats/version-1.json'), 'utf8');
  const files = Object.entries(Object.values(JSON.parse(stored)).find((part) => part[`project/${EGRESS}`]));
  const textOf = (pattern) => files.find(([name]) => pattern.test(name))[1];
  const rig = inProcess({ [EGRESS]: textOf(/egress\.yml$/) });
  accept(rig);
  const folder = join(rig.box.userState, 'trust');
  const name = readdirSync(folder).find((each) => each.endsWith('.json'));
  rmSync(folder, { recursive: true });
  rig.box.put(join(folder, name), textOf(/devops\/trust\//));
  expect([own(rig.open().config.egress).length, waiting(rig)]).toEqual([1, []]);
  rig.box.put(EGRESS, `${textOf(/egress\.yml$/)}\n# a note\n`);
  expect(own(rig.open().config.egress)).toEqual([]);
  expect(rig.box.devops(['trust']).stdout).toContain('(not reviewed before)');
});

test('trust shows only the difference, as text, and logs it; branches and worktrees keep what was trusted', () => {
  const hosts = 'hosts:\n  - first.example\n  - b.example\n  - c.example\n  - d.example\n';
  const box = new Sandbox({ [EGRESS]: hosts });
  box.git('add', '-A');
  box.git('commit', '-qm', 'start');
  box.devops(['trust']);
  box.put(EGRESS, `\ufeff# ours\r\n${hosts.replaceAll('\n', '\r\n')}`);
  expect(box.devops(['trust', '--dry-run']).stdout).toBe('Nothing needs review.\n');

  box.git('checkout', '-qfb', 'more');
  box.put(EGRESS, `${hosts}  - new.example # \u202e\u001b[2J\n`);
  box.git('commit', '-qam', 'more');
  box.git('worktree', 'add', '../tree', 'main');
  const shown = box.devops(['trust', '--dry-run']).stdout;
  expect(shown).toContain('+  - new.example # \\u{202e}\\u{1b}[2J');
  expect(shown).not.toContain('first.example');
  box.readFile('notes');
  const fetch = (host) => box.pre('WebFetch', { url: `https://${host}/` }).verdict;
  expect([fetch('first.example'), fetch('new.example')]).toEqual(['pass', 'stop']);
  expect(box.status().ignored.map(({ what }) => what)).toEqual(['the host new.example']);

  box.devops(['trust']);
  expect(fetch('new.example')).toBe('pass');
  expect(box.records('events.jsonl').findLast(({ event }) => event === 'trusted').loosened).toEqual([
    'the host new.example',
  ]);
  expect(JSON.parse(box.devops(['status', '--json'], { cwd: join(box.home, 'tree') }).stdout).ignored).toEqual([]);
});
