import { expect, test } from 'vitest';
import { hostOf, isListed, isLoopback } from '../../src/effects/hosts.js';
import { readsByName, showsSecretByName } from '../../src/effects/tool-names.js';

test.each([
  ['HTTPS://A.Example.:8/x', 'a.example'],
  ['https://good.example@bad.example/', 'bad.example'],
  ['https://bad.example#@good.example', 'bad.example'],
  ['git@a.example:o/r.git', 'a.example'],
  ['a.example:8080', 'a.example'],
  ['http://0x7f.1/', '127.0.0.1'],
  ['http://[::1]:80', '[::1]'],
  ['http://localhost:\0/\0', 'localhost'],
  ['https://good.example\\@bad.example', undefined],
  ['https://\0.example', undefined],
  ['https://\0@good.example', undefined],
  ['https://a.exa\tmple', undefined],
  ['https://{a,b}.example', undefined],
  ['https:/a.example', undefined],
  ['bad.example:x@good.example', undefined],
  ['file:///etc/passwd', undefined],
  ['./folder', undefined],
])('the host of %j', (address, host) => expect(hostOf(address)).toBe(host));

test('loopback and listed hosts match on whole labels', () => {
  expect(['localhost', 'a.localhost', '127.0.0.2', '[::1]'].every(isLoopback)).toBe(true);
  expect(['localhost.example', '127.0.0.1.example', 'notlocalhost', '10.0.0.1'].some(isLoopback)).toBe(false);
  const hosts = ['a.example', 'x.a.example', 'xa.example', 'b.example', 'x.b.example'];
  expect(hosts.filter((host) => isListed(host, ['a.example', '=b.example']))).toEqual([
    'a.example',
    'x.a.example',
    'b.example',
  ]);
});

test.each(
  `mcp__forge__get_commit mcp__forge__get_issue_comments forge-list_workflow_runs forge_get_merge_request
  mcp__forge__pull_request_read mcp__deploy__getStatus docs-resolve-library-id browser_snapshot search_and_fetch`.split(
    /\s+/,
  ),
)('%s reads', (name) => expect(readsByName(name)).toBe(true));

test.each(
  `get_or_create list_and_delete mcp__search__index search-reindex_all mcp__x__setStatus mark_as_read run_query
  resolve_review_thread fetch_and_merge post_status get_shorty-frobnicate`.split(/\s+/),
)('%s is not known to read', (name) => expect(readsByName(name)).toBe(false));

test.each([
  ['mcp__vault__get_secret_value', true],
  ['mcp__vault__readSecret', true],
  ['mcp__db__get_connection_string', true],
  ['mcp__vault__list_secrets', false],
  ['mcp__hosting__list_env_vars', true],
  ['mcp__hosting__list_environments', false],
  ['mcp__github__get_secret_scanning_alert', false],
  ['mcp__secrets__get_status', false],
])('%s hands out a secret: %s', (name, shows) => {
  expect(showsSecretByName(name)).toBe(shows);
});
