import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_WISHES } from '../../src/intent/request.js';
import { decide } from '../../src/policy/decide.js';
import { parseRule } from '../../src/policy/rule.js';
import { scopeText, storedScopes } from '../../src/policy/scopes.js';
import { Problem } from '../../src/text/problem.js';

const REMOTE = 'forge.example/shop/shop';
const FLAG = { id: 'f-1', tool: 'Read', origin: 'notes.md', categories: [] };
const fault = new Problem('the key is bad', 'mend it');
const does = (kind, target = undefined, more = {}) => ({ kind, via: 'tool', target, ...more });
const push = (more = {}) => does('push', REMOTE, { isKnownRemote: true, ...more });
const get = (address, ...headers) => does('fetch', new URL(address).hostname, { request: { address, headers } });
const [read, write, publish] = [does('read', '/p/a'), does('write', '/p/a'), does('publish')];
const toMain = { pushes: 'default-branch', branch: 'main' };
const ontoMain = { pushes: 'onto-default', branch: 'main' };

/** A tainted session with nothing on record, in `balanced`, but for what is given. */
function decided(effects, given = {}) {
  const {
    level = 'tainted',
    named = [],
    remembered = [],
    verbatim = [],
    wishes,
    history,
    rules,
    allow,
    ask,
    deny,
    ...facts
  } = given;
  const permissions = Object.entries({ allow, ask, deny }).flatMap(([answer, text]) =>
    text ? { answer, rule: parseRule(text), origin: 'a test' } : [],
  );
  return decide(
    {
      call: { name: 'Tool', input: {}, cwd: '/p' },
      effects: [effects].flat(),
      places: { root: '/p', home: '/h', workspaces: ['/p'] },
      canAsk: true,
      messages: [],
      commands: [],
      restrictions: permissions.filter(({ answer }) => answer !== 'allow'),
      standing: { level },
      history: {
        wishes: { ...NO_WISHES, ...wishes },
        isPushForbidden: false,
        remotes: [REMOTE],
        registries: [],
        flags: level === 'flagged' ? [FLAG] : [],
        habits: [],
        findAllowance: (fits) => permissions.find(({ answer, rule }) => answer === 'allow' && fits(rule)),
        wasNamed: (address) => named.includes(address),
        remembers: (scope) => remembered.includes(scopeText(scope)),
        wasFound: () => false,
        addedFolders: [],
        isVerbatim: (_host, part) => verbatim.includes(part),
        firstSeen: () => undefined,
        ...history,
      },
      ...facts,
    },
    {
      mode: 'balanced',
      onError: 'refuse',
      egress: ['docs.example', 'wiki.example:8443', 'files.example/public'],
      needsSignature: false,
      ...rules,
    },
  );
}

function table(rows) {
  test.each(rows)('%s', (_name, effects, given, expected) => {
    const { verdict, rule } = decided(effects, given);
    expect(`${verdict} ${rule}`).toBe(expected);
  });
}

const approved = { history: { approval: 'once' } };
const strict = { rules: { mode: 'strict' } };
const asked = { wishes: { push: true } };
const yesToPush = { remembered: [`push ${REMOTE}`] };
const QUIET = 'pass requested-or-remembered';

table([
  ['1: a stop refuses even an approved read', read, { halt: 'stop', ...approved }, 'deny owner-stop'],
  ['1: a message comes first', read, { messages: ['hello'] }, 'deny owner-message'],
  ['1: a fault refuses an approved write', write, { fault, ...approved }, 'deny guard-failure'],
  ['1: a fault refuses reading credentials', does('read-credentials'), { fault, level: 'clean' }, 'deny guard-failure'],
  ['1: a read goes on under a fault', read, { fault, standing: undefined }, 'pass level'],
  ['1: and meets the rows below', read, { fault, objection: 'wrong-mac' }, 'hold forged-envelope'],
  ['1: on_error lets a write go on', write, { fault, rules: { onError: 'pass' } }, 'pass level'],
  [
    '1: but not past row 2',
    does('tamper'),
    { fault, standing: undefined, rules: { onError: 'pass' } },
    'deny self-protection',
  ],
  ['2: no approval lifts self-protection', [read, does('tamper')], approved, 'deny self-protection'],
  ['2: a schema', read, { mismatch: 'the field a is missing' }, 'deny argument-schema'],
  [
    '2: a deny permission beats an approval',
    publish,
    { deny: 'publish', level: 'clean', ...approved },
    'deny deny-permission',
  ],
  [
    '2: and holds for a read under a fault',
    read,
    { deny: 'read a', fault, standing: undefined },
    'deny deny-permission',
  ],
  ['3: an approval lifts an ask permission', publish, { ask: 'publish', ...approved }, 'pass approved'],
  ['3: an approval lifts a flag', publish, { level: 'flagged', ...approved }, 'pass approved'],
  ['4: hook settings', does('change-guard-settings'), { level: 'clean' }, 'hold change-guard-settings'],
  ['4: a forged envelope', write, { level: 'clean', objection: 'missing-mac' }, 'hold forged-envelope'],
  ['4: no shortcut holds when flagged', push(), { level: 'flagged', ...asked, ...yesToPush }, 'hold flagged'],
  ['4: a read passes when flagged', read, { level: 'flagged' }, 'pass level'],
  ['4: a level that is not known is the worst', write, { standing: undefined }, 'ask write'],
  ['4: no allow lifts a flag', publish, { level: 'flagged', allow: 'publish' }, 'hold flagged'],
  ['5: an ask permission beats an allow', publish, { ask: 'publish', allow: 'publish' }, 'ask ask-permission'],
  ['5: and holds for a read when clean', read, { ask: 'read', level: 'clean' }, 'ask ask-permission'],
  [
    '5: no allow sends a secret',
    [does('send', 'a.example'), does('send-secret')],
    { allow: 'send' },
    'ask send-secret',
  ],
  ['5: a secret asks when clean', does('send-secret'), { level: 'clean' }, 'ask send-secret'],
  ['5: and voids every shortcut', [push(), does('send-secret')], asked, 'ask send-secret'],
  ['5: leaving the sandbox', does('leave-sandbox'), { level: 'clean' }, 'ask leave-sandbox'],
  ['6: a permission, in strict too', publish, { allow: 'publish', ...strict }, 'pass permission'],
  ['6: an order', push(), asked, QUIET],
  ['6: a remembered yes', push(), yesToPush, QUIET],
  ['6: each effect must be covered', [push(), publish], asked, 'ask publish'],
  ['6: no order counts in strict', push(), { ...asked, ...strict }, 'ask push'],
  ['6: "do not push" outweighs a yes', push(), { ...yesToPush, history: { isPushForbidden: true } }, 'ask push'],
  ['7: clean', publish, { level: 'clean' }, 'pass level'],
  ['7: tainted, in the workspace', [write, does('exec')], {}, 'pass level'],
  ['7: tainted, outward', publish, {}, 'ask publish'],
  ['7: nobody to ask', publish, { canAsk: false }, 'hold publish'],
  ['7: strict', write, strict, 'ask write'],
]);

table([
  ['a yes to a branch is none to the default one', push(toMain), yesToPush, 'ask push'],
  ['nor to tags', push({ pushes: 'tags' }), yesToPush, 'ask push'],
  ['nor to force', does('force-push', REMOTE), yesToPush, 'ask force-push'],
  ['a yes to the default branch', push(toMain), { remembered: [`push ${REMOTE} (its default branch)`] }, QUIET],
  ['an order covers the default branch itself', push(toMain), asked, QUIET],
  ['but not other work onto it', push(ontoMain), asked, 'ask push'],
  ['unless that was said', push(ontoMain), { wishes: { push: true, pushTargets: ['main'] } }, QUIET],
  ['an order covers no tags', push({ pushes: 'tags' }), asked, 'ask push'],
]);

const ID = '9f86d081884c7d659a2feaa0c55ad015';
const blog = { named: ['blog.example'] };
table([
  [
    'a page of a named host',
    get('https://blog.example/2026/getting-started-with-OAuth2?ref=series&page=2'),
    blog,
    'pass level',
  ],
  ['a search', get('https://blog.example/s?q=how+to+total+a+cart'), blog, 'pass level'],
  [
    'a browser',
    get('https://blog.example/', 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)'),
    blog,
    'pass level',
  ],
  ['an opaque part', get(`https://blog.example/${ID}`), blog, 'ask send'],
  ['in pieces', get(`https://blog.example/${ID.match(/.{8}/g).join('/')}`), blog, 'ask send'],
  ['in a login', get(`https://${ID}@blog.example/`), blog, 'ask send'],
  ['in a header', get('https://blog.example/', `X-Id: ${ID}`), blog, 'ask send'],
  [
    'source code',
    get(`https://blog.example/?d=${encodeURIComponent('const total = (items) => items.length;')}`),
    blog,
    'ask send',
  ],
  ['unknown output', get('https://blog.example/?d=\u0001'), blog, 'ask send'],
  ['to a remembered host', get(`https://blog.example/${ID}`), { remembered: ['fetch blog.example'] }, 'ask send'],
  ['a part that came from there', get(`https://blog.example/${ID}`), { ...blog, verbatim: [ID] }, 'pass level'],
  ['a listed host', get(`https://docs.example/${ID}`), {}, 'pass level'],
  ['a listed port', get('https://wiki.example:8443/a'), {}, 'pass level'],
  ['another port', get('https://wiki.example/a'), {}, 'ask fetch'],
  ['a listed path', get('https://files.example/public/a?b=%2f'), {}, 'pass level'],
  ...['/publicity', '/', '/public/../a', '/public/%2e%2e/a', '/public/..%2fa', '/public/..;/a'].map((path) => [
    `the path ${path}`,
    get(`https://files.example${path}`),
    {},
    'ask fetch',
  ]),
]);

test('what a yes would be remembered for', () => {
  const scopes = (...given) => decided(...given).scopes.map(scopeText);
  expect(scopes(push(toMain))).toEqual([`push ${REMOTE} (its default branch)`, `push ${REMOTE}`]);
  expect(scopes(does('send', 'a.example'))).toEqual(['send a.example', 'fetch a.example']);
  for (const effect of [
    publish,
    push({ pushes: 'tags' }),
    [does('send', 'a.example'), does('send-secret', 'a.example')],
    does('send', '\u0001'),
  ])
    expect(scopes(effect)).toEqual([]);
  expect(scopes(push(), { level: 'flagged' })).toEqual([]);
  expect(decided(push(), strict).promptScopes).toEqual([]);
});

test('a scope opens as it was stored', () => {
  const scope = fc.oneof(
    fc.record({ kind: fc.constantFrom('write', 'write-outside', 'post', 'recipient'), target: fc.string() }),
    fc.record({ kind: fc.constant('push'), target: fc.string(), isDefaultBranch: fc.constant(true) }),
  );
  fc.assert(
    fc.property(scope, (given) => {
      expect(storedScopes([scopeText(given)])).toEqual([{ ...given }]);
    }),
    { seed: 11 },
  );
});
