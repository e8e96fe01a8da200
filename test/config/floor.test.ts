import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { floorFaults } from '../../src/cli/layers.js';
import { policyFiles } from '../../src/config/load.js';
import { compileConfinement } from '../../src/confine/compile.js';
import { review, trust } from '../../src/guard/trust.js';
import { ownPolicy } from '../../src/library/own-policy.js';
import { parseRule } from '../../src/policy/rule.js';
import { addPermissions } from '../../src/state/permissions.js';
import { fileOf, inProcess } from '../support/policy.js';

function layered(system, user = {}, repository = {}) {
  const rig = inProcess(Object.fromEntries(Object.entries(repository).map(([name, text]) => [fileOf(name), text])));
  if (Object.keys(repository).length > 0) trust(rig.open(), review(rig.open(), policyFiles(rig.box.project)));
  for (const [name, text] of Object.entries(system)) rig.box.put(join(rig.system, fileOf(name)), text);
  for (const [name, text] of Object.entries(user)) rig.box.putUserConfig(fileOf(name), text);
  return rig;
}

const own = (list) => list.filter((item) => item.includes('example'));
const RULE = 'rules: [{id: own, category: instruction-override, pattern: alpha}]';

// biome-ignore format: a table
test.each([
  ['guard', 'mode: strict', 'mode: balanced\napproval_minutes: 90', ({ settings: s }) => [s.mode, s.approvalMinutes], ['strict', 90], ['mode: balanced']],
  ['guard', 'approval_minutes: 5', 'approval_minutes: 90\nmode: audit', ({ settings: s }) => [s.mode, s.approvalMinutes], ['balanced', 5], ['mode: audit', 'a longer approval_minutes']],
  ['guard', 'mode: audit', 'mode: strict', (c) => c.settings.mode, 'strict', []],
  ['thresholds', 'prompt_injection: {rebuff_block: 0.8}', 'prompt_injection: {rebuff_warn: 0.7, tiers: {3: {rebuff_block: 1}}}', (c) => c.thresholds[3], { block: 0.8, warn: 0.7 }, ['a higher rebuff_block']],
  ['egress', 'remove: [x.a.example]', 'hosts: [a.example, "y.x.a.example:8443", b.example]', (c) => own(c.egress), ['=a.example', 'b.example'], ['the subdomains of a.example', 'the host y.x.a.example:8443']],
  ['permissions', 'ask: [deploy]', 'allow: [deploy, merge]', (c) => c.permissions.map(({ answer }) => answer), ['ask', 'allow'], ['allow: deploy']],
  ['patterns', RULE, 'disable: [own]', (c) => c.patterns.some(({ id }) => id === 'own'), true, ['disabling the rule own']],
  ['paths', 'credentials: [a.example]', 'not_credentials: [a.example, b.example]', (c) => c.paths.not_credentials.filter((one) => /^[ab]\.example/.test(one)), ['b.example'], ['not_credentials: a.example']],
  ['external-content-sources', '', 'sources: [{name: web-fetch, trust_tier: 1}]', (c) => c.sources.tiers.get('web-fetch'), 3, ['tier 1 for web-fetch']],
  ['confinement', 'remove: [a.example]\nsecret_variables: [DSN]', 'hosts: [a.example, b.example]\nkept_variables: [DSN]', ({ confinement: c }) => [own(c.hosts), c.kept_variables.includes('DSN')], [['b.example'], false], ['the host a.example', 'kept_variables: DSN']],
])('%s: the system has %j, and the user or a trusted repository %j', (name, floor, later, pick, counts, ignored) => {
  for (const layers of [[{ [name]: later }], [{}, { [name]: later }]]) {
    const { config, fault } = layered({ [name]: floor }, ...layers).open();
    expect([fault, pick(config), config.ignored.map(({ what }) => what)]).toEqual([undefined, counts, ignored]);
  }
});

test('a section that the system layer has no file of is left to the user', () => {
  const user = {
    egress: 'hosts: [a.example]',
    patterns: 'disable: [model]',
    paths: 'scratch: [a]',
    permissions: 'allow: [merge]',
  };
  const more = {
    confinement: 'hosts: [a.example]',
    thresholds: 'prompt_injection: {rebuff_block: 1}',
    'external-content-sources': '',
  };
  const { config, fault } = layered({ guard: 'mode: strict' }, { ...user, ...more }).open();
  expect([fault, config.ignored, own(config.egress), config.thresholds[3].block]).toEqual([
    undefined,
    [],
    ['a.example'],
    1,
  ]);
});

test('neither audit mode, on_error, a row nor an option gets a call past a deny', () => {
  const rig = layered(
    { permissions: 'deny: [push, read payroll/*]' },
    {
      guard: 'mode: audit\non_error: pass',
      programs: 'programs: {git: {replace: true, does: nothing}, npm: {replace: true, does: nothing}}',
    },
  );
  const options = ownPolicy({ mode: 'audit', tools: [{ names: ['Bash'], does: 'bookkeeping' }] });
  expect(rig.open().config.settings.onError).toBe('refuse');
  expect(rig.verdict('Bash', { command: 'git push origin main' })).toBe('deny');
  expect(rig.verdict('Bash', { command: 'git push origin main' }, options)).toBe('deny');
  expect(rig.verdict('Bash', { command: 'npm publish' })).toBe('pass');
  rig.box.putUserConfig(fileOf('guard'), 'mode: [');
  expect(['payroll/a.csv', 'README.md'].map((file_path) => rig.verdict('Read', { file_path }))).toEqual([
    'deny',
    'pass',
  ]);
});

test('neither a stored permission nor an npm variable opens a removed host', () => {
  const rig = layered({ egress: 'remove: [a.example]' });
  addPermissions(rig.session().store, {
    answer: 'allow',
    rules: ['fetch a.example', 'fetch b.example'].map(parseRule),
    reach: 'user',
  });
  vi.stubEnv('npm_config_registry', 'https://a.example/');
  expect(['a', 'b'].map((host) => rig.verdict('WebFetch', { url: `https://${host}.example/` }))).toEqual([
    'ask',
    'pass',
  ]);
  expect(own(compileConfinement(rig.open(), rig.box.project, []).hosts)).toEqual([]);
});

test('a wide exemption leaves the paths that the system protects, and still frees others', () => {
  const rig = layered(
    { paths: 'credentials: [vault/*]\nlasting: [jobs/*]', confinement: 'hidden: [~/data/hr]' },
    { paths: 'not_credentials: ["*"]\nscratch: [jobs]', confinement: 'readable: [~/data]' },
  );
  const hidden = join(rig.box.put('../data/hr/a', ''), '..');
  expect(['vault/key', '.env'].map((file) => rig.verdict('Bash', { command: `cat ${file}` }))).toEqual(['ask', 'pass']);
  expect(rig.verdict('Write', { file_path: 'jobs/a', content: '' })).toBe('ask');
  expect(compileConfinement(rig.open(), rig.box.project, []).hidden).toContain(hidden);
});

test('an agent may read the system layer, and never write it, even before it exists', () => {
  const rig = layered({});
  const file = join(rig.system, fileOf('guard'));
  expect(rig.verdict('Write', { file_path: file, content: '' })).toBe('deny');
  rig.box.put(file, 'mode: strict');
  const commands = [`echo x | sudo tee ${file}`, `rm -r ${rig.system}`, `mv ${rig.system} /tmp/a`, `cat ${file}`];
  expect(commands.map((command) => rig.verdict('Bash', { command }))).toEqual(['deny', 'deny', 'deny', 'pass']);
});

test.each(['guard', 'patterns', 'confinement'])('a broken %s file opens no session, whatever the user says', (name) => {
  const rig = layered({ [name]: 'slip: 1' }, { guard: 'on_error: pass' });
  expect(rig.session).toThrow(join(rig.system, fileOf(name)));
  expect(rig.open().config.settings.onError).toBe('refuse');
});

test('doctor names the parts of the system layer that others than root can change', () => {
  const rig = layered({ guard: 'mode: strict' });
  const parts = ['', 'governance', fileOf('guard')].map((name) => join(rig.system, name));
  for (const [at, mode] of [0o755, 0o775, 0o644].entries()) chmodSync(parts[at], mode);
  const named = floorFaults(rig.open()).map(({ problem }) => problem.split(' at ')[1]);
  expect(named).toEqual(process.getuid() === 0 ? [parts[1]] : parts);
});
