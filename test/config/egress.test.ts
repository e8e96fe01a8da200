import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { egress } from '../../src/config/egress.js';
import { npmRegistryHosts } from '../../src/config/npm-registry.js';

const merge = (base, file, trusted = true) =>
  egress.merge(base, v.parse(egress.schema, file), { mayLoosen: () => trusted });

test('entries are read as people type them', () => {
  const hosts = ['https://A.example/docs', '*.b.example', '=C.example'];
  expect(merge([], { hosts })).toEqual(['a.example/docs', 'b.example', '=c.example']);
  expect(() => merge([], { hosts: ['*'] })).toThrow('expected a host');
});

test('an untrusted file can only remove', () => {
  const file = { hosts: 'c.example', remove: ['a.example', 'x.b.example'] };
  expect(merge(['=x.a.example', 'b.example'], file, false)).toEqual(['=b.example']);
});

test('a port or a path is kept, and can be removed alone or with its host', () => {
  const hosts = ['a.example:08443/x/', 'https://a.example/y/*', 'b.example/', '[::1]:80'];
  expect(merge([], { hosts })).toEqual(['a.example:8443/x', 'a.example/y', 'b.example', '[::1]:80']);
  expect(merge([], { hosts, remove: ['a.example/y', 'b.example/z'] })).toEqual(['a.example:8443/x', '[::1]:80']);
  expect(merge([], { hosts, remove: 'a.example' })).toEqual(['b.example', '[::1]:80']);
  for (const entry of ['a.example:99999', 'a.example/*/x'])
    expect(() => merge([], { hosts: entry })).toThrow('expected');
});

test('the shipped entries are in their plain form', () => {
  const file = parse(readFileSync('governance/egress.yml', 'utf8'));
  expect(merge([], file)).toEqual(file.hosts);
});

test("registries come from the user's own npm settings", () => {
  const home = mkdtempSync(join(tmpdir(), 'npmrc-'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
  expect(npmRegistryHosts(home)).toEqual([]);
  writeFileSync(
    join(home, '.npmrc'),
    '\ufeffregistry = "https://a.example/"\r\n;registry=https://x.example\r\n@s:registry=https://b.example',
  );
  expect(npmRegistryHosts(home)).toEqual(['a.example', 'b.example']);
  vi.stubEnv('npm_config_registry', 'https://c.example');
  expect(npmRegistryHosts(home)).toEqual(['c.example', 'b.example']);
});
