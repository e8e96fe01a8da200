import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { blocksIn, PAGES, page, proseOf, usages } from '../support/manual.js';
import { PACKAGE, Sandbox } from '../support/sandbox.js';

const flagsIn = (text) => new Set(text.match(/(?<![\w-])--[a-z][a-z-]*/g));

/** The help of a command and of each one under it. */
function helps(box, words = []) {
  const { stdout } = box.devops([...words, '--help']);
  const [, listed = ''] = /\n(?:Everyday c|C)ommands:\n(.*?)(?:\n\nExample|$)/s.exec(stdout) ?? [];
  const names = [...listed.matchAll(/^ {2}([a-z-]+)/gm)].map(([, name]) => name).filter((name) => name !== 'help');
  const [, options] = /\nOptions:\n(.*?)(?:\n\n|$)/s.exec(stdout);
  const flags = flagsIn(options.match(/^ {2}-.*? {2}/gm).join());
  const own = { command: ['devops', ...words].join(' '), isGroup: names.length > 0, flags };
  return [own, ...names.flatMap((name) => helps(box, [...words, name]))];
}

test('the manual has every command and flag that the help has', () => {
  const all = helps(new Sandbox());
  const documented = flagsIn(PAGES.map(page).join());
  expect(all.length).toBeGreaterThan(30);
  const missing = all.flatMap(({ command, isGroup, flags }) => [
    ...(isGroup || usages().some((usage) => `${usage} `.startsWith(`${command} `)) ? [] : [command]),
    ...[...flags].filter((flag) => !documented.has(flag)).map((flag) => `${command} ${flag}`),
  ]);
  expect(missing).toEqual([]);
});

test.each(PAGES)('every link in %s leads somewhere', (name) => {
  const anchorsOf = (target) =>
    [...proseOf(page(target)).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...proseOf(page(name)).matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(name), file) : name;
    return !existsSync(join(PACKAGE, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the index leads to every page', () => {
  const linked = [...page('docs/README.md').matchAll(/\]\(([^)#]+)/g)].map(([, file]) => `docs/${file}`);
  expect(PAGES.filter((name) => !linked.includes(name))).toEqual(['README.md', 'CONTRIBUTING.md', 'docs/README.md']);
});

test('the package has every page of the manual, and the picture', () => {
  const box = new Sandbox();
  // Only these are copied, since npm would rebuild the checkout under the other tests.
  execFileSync('cp', ['-R', join(PACKAGE, 'docs'), box.project]);
  const { name, version, files } = JSON.parse(page('package.json'));
  box.put('package.json', JSON.stringify({ name, version, files }));
  const options = { cwd: box.project, env: box.env, encoding: 'utf8', stdio: 'pipe' };
  const [packed] = JSON.parse(execFileSync('npm', ['pack', '--dry-run', '--json', '--no-update-notifier'], options));
  const wanted = [...PAGES.filter((each) => each.startsWith('docs/')), 'docs/stop.svg'];
  expect(packed.files.map(({ path }) => path)).toEqual(expect.arrayContaining(wanted));
});

test.each([
  ['docs/detector.md', 'patterns.yml'],
  ['docs/confinement.md', 'confinement.yml'],
  ['docs/telemetry.md', 'guard.yml'],
  ['docs/permissions.md', 'permissions.yml'],
])('the example in %s is a valid %s', (name, file) => {
  const [example] = blocksIn(page(name), 'yaml');
  const box = new Sandbox();
  const isNamed = [example, `${example}no_such_key: 1\n`].map((text) => {
    box.put(join(box.home, '.config/devops/governance', file), text);
    return box.devops(['run', '--dry-run', '--', 'claude']).stderr.includes(file);
  });
  expect(isNamed).toEqual([false, true]);
});
